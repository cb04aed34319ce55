"""Checks that each link of the manual leads to a file, and to a heading if it names one.

usage: links_test.py
"""
import re
import unittest

from pages import ROOT, pages


def prose_of(path):
    return re.sub(r"(?ms)^ *```.*?^ *```$", "", path.read_text("utf-8"))


def anchors_of(path):
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-")
            for heading in re.findall(r"(?m)^#+ (.*)$", prose_of(path))}


def links_of(page):
    """Each link within the repository: its text, its file and its anchor."""
    for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", prose_of(ROOT / page)):
        name, _, anchor = link.partition("#")
        yield link, ((ROOT / page).parent / name).resolve() if name else ROOT / page, anchor


class Links(unittest.TestCase):
    def test_every_link_has_its_target(self):
        broken = [f"{page}: {link}" for page in pages() for link, path, anchor in links_of(page)
                  if not path.exists() or anchor and anchor not in anchors_of(path)]
        if broken:
            self.fail("\n" + "\n".join(broken))

    def test_the_readme_leads_to_every_page(self):
        linked = {path for _, path, _ in links_of("README.md")}
        self.assertEqual([page for page in pages()[1:] if ROOT / page not in linked], [])


if __name__ == "__main__":
    unittest.main()
