"""Checks that each C++, YAML and CMake block of the manual stands in a file that the tests use.

A block's lines must follow each other in one file. Blank lines and the depth of the whole do not
count, nor in C++ and CMake does any white space, so a formatter may wrap the file differently.
A line `// ...` or `# ...` stands for a gap, and an `#include` may be anywhere in the file.

usage: snippets_test.py
"""
import re
import textwrap
import unittest

from pages import ROOT, blocks_of, pages

HOLDERS = {
    "cpp": ["examples/*/*.cpp", "examples/*/*.hpp", "tests/manual/*_test.cpp",
            "tests/modules/rules.cpp"],
    "yaml": ["schemas/*.yaml", "prefabs/*.yaml", "examples/*/*/*.yaml", "tests/manual/*/*.yaml",
             "tests/manual/*_test.cpp"],
    "cmake": ["examples/*/CMakeLists.txt", "tests/package/**/CMakeLists.txt"],
}

# These tests take their input from the page itself.
READ_FROM_THE_PAGE = {
    ("docs/architecture.md", "yaml"): "tests/compiler/manual_test.cpp",
    ("docs/command-line.md", "yaml"): "tests/scenarios/project_file_details.txt",
    ("docs/designers.md", "yaml"): "tests/manual/designers_test.py",
    ("docs/language.md", "yaml"): "tests/compiler/manual_test.cpp",
    ("docs/review.md", "yaml"): "tests/review/recipes_test.py",
    ("docs/templating.md", "yaml"): "tests/compiler/manual_test.cpp",
}


def lines_of(text):
    return [line.rstrip() for line in text.splitlines() if line.strip()]


def squeezed(lines):
    return re.sub(r"\s+", "", "".join(lines))


def end_of_code(run, lines, start):
    wanted = squeezed(run)
    for first in range(start, len(lines)):
        seen = ""
        for last in range(first, len(lines)):
            seen += squeezed(lines[last])
            if seen == wanted:
                return last + 1
            if not wanted.startswith(seen):
                break
    return None


def end_of_yaml(run, lines, start):
    wanted = textwrap.dedent("\n".join(run))
    for first in range(start, len(lines)):
        if textwrap.dedent("\n".join(lines[first:first + len(run)])) == wanted:
            return first + len(run)
    return None


def holds(source, block, language):
    lines = lines_of(source)
    include = re.compile(r'^ *(#include [<"].*?[>"]).*$', re.MULTILINE)
    if not set(include.findall(block)) <= set(include.findall(source)):
        return False
    end_of = end_of_yaml if language == "yaml" else end_of_code
    at = 0
    for part in re.split(r"(?m)^ *(?://|#) \.\.\.$", include.sub("", block)):
        if lines_of(part) and (at := end_of(lines_of(part), lines, at)) is None:
            return False
    return True


class Matching(unittest.TestCase):
    CODE = "#include <a>\nint f() {\n  one(1,\n      2);\n\n  two();\n  // three();\n  four();\n}\n"

    def test_wrapping_gaps_and_includes_are_allowed(self):
        for block in ("one(1, 2);\ntwo();", "#include <a>  // Why.\n\ntwo();\n// ...\nfour();"):
            self.assertTrue(holds(self.CODE, block, "cpp"), block)

    def test_any_other_difference_is_seen(self):
        for block in ("one(1, 3);", "two();\nfour();", "four();\n// ...\ntwo();", "three();",
                      "wo();", "two()", "#include <b>\ntwo();"):
            self.assertFalse(holds(self.CODE, block, "cpp"), block)

    def test_yaml_keeps_its_shape(self):
        self.assertTrue(holds("a:\n  b:\n    c: 1\n", "b:\n  c: 1\n", "yaml"))
        self.assertFalse(holds("a:\n  b:\n    c: 1\n", "b:\nc: 1\n", "yaml"))


class Manual(unittest.TestCase):
    def test_every_block_stands_in_a_file_that_the_tests_use(self):
        sources = {language: [path.read_text("utf-8") for glob in globs for path in ROOT.glob(glob)]
                   for language, globs in HOLDERS.items()}
        blocks = [block for page in pages() for block in blocks_of(page)
                  if block.language in HOLDERS
                  and (page, block.language) not in READ_FROM_THE_PAGE]
        self.assertEqual({block.language for block in blocks}, set(HOLDERS))
        loose = [f"{page}:{line}: this block is in none of {', '.join(HOLDERS[language])}"
                 for page, line, language, text, _ in blocks
                 if not any(holds(source, text, language) for source in sources[language])]
        if loose:
            self.fail("\n" + "\n".join(loose))


if __name__ == "__main__":
    unittest.main()
