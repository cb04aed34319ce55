"""Follows the page for designers from an empty folder, with nothing but prefabc and git.

usage: designers_test.py PREFABC
"""
import sys
import unittest
from pathlib import Path

from following import Following
from pages import blocks_of


class Designers(Following):
    def expect_schema_beside_prefabs(self, block):
        _, _, path = block.text.strip().partition("$schema=")
        self.assertIn("DireWolf", (self.project / "prefabs" / path).read_text("utf-8"))

    def test_the_page_does_what_it_says(self):
        self.put_on_path(PREFABC.parent)
        self.follow(list(blocks_of("docs/designers.md")), csv=self.append_to_named_file,
                    diff=lambda block: self.apply_diff("prefabs/wolves.yaml", block),
                    text=self.expect_schema_beside_prefabs)


if __name__ == "__main__":
    PREFABC = Path(sys.argv.pop(1)).resolve()
    unittest.main()
