"""Gives prefabc's depfiles to the real Make and Ninja, for every awkward character in a name.

usage: depfile_test.py PREFABC
"""
import os
import shutil
import string
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

NAMES = [f"a{letter}b" for letter in string.punctuation.replace("/", " \t\n\u00e9")]
NAMES += ["old (2)", "[old]", "a\\"]
RULES = {
    "make": ("Makefile", "out.pfb:\n\t@{}\n-include out.d\n"),
    "ninja": ("build.ninja",
              "rule bake\n  command = {}\n  depfile = out.d\nbuild out.pfb: bake\n"),
}


class Build:
    def __init__(self, tool, folder):
        self.tool, self.folder = tool, folder
        name, rule = RULES[tool]
        command = f"'{PREFABC}' compile prefabs -o out.pfb --depfile out.d 2>log && echo baked"
        (folder / name).write_text(rule.format(command))

    def bakes(self):
        """Whether the tool ran prefabc, or None if it failed."""
        done = subprocess.run([self.tool], cwd=self.folder, capture_output=True, text=True)
        time.sleep(0.012)  # File times rise in steps.
        return "baked\n" in done.stdout.splitlines(True) if done.returncode == 0 else None

    def outcomes(self, file):
        """Of the first build, one after no change, one after an edit, and one after a deletion."""
        seen = [self.bakes(), self.bakes()]
        warning = (self.folder / "log").read_text()
        file.write_text("prefabs: {Edited: {}}")
        seen.append(self.bakes())
        file.unlink()
        return [*seen, self.bakes()], warning


class Depfiles(unittest.TestCase):
    def try_each(self, names, project, folder):
        for tool in filter(shutil.which, RULES):
            for name in names:
                with tempfile.TemporaryDirectory() as scratch:
                    top = Path(scratch) / project.replace("NAME", name)
                    file = top / folder.replace("NAME", name) / "a.yaml"
                    file.parent.mkdir(parents=True)
                    file.write_text("prefabs: {A: {}}")
                    (top / "prefabs/b.yaml").write_text("")
                    yield tool, name, *Build(tool, top).outcomes(file)

    def test_the_name_of_the_project_s_own_folder_never_matters(self):
        names = ["a=b", "Al's R&D", "50%", "a;b"]
        for tool, name, outcomes, warning in self.try_each(names, "NAME", "prefabs"):
            with self.subTest(tool=tool, name=name):
                self.assertEqual((outcomes, warning), ([True, False, True, True], ""))

    def test_no_edit_is_missed_and_whatever_else_goes_wrong_is_warned_of(self):
        for tool, name, outcomes, warning in self.try_each(NAMES, "game", "prefabs/NAME"):
            with self.subTest(tool=tool, name=name):
                self.assertEqual((outcomes[0], outcomes[2]), (True, True))
                if not warning or f"{tool.title()} is not affected" in warning:
                    self.assertEqual(outcomes, [True, False, True, True])
                else:
                    self.assertIn("warning: a depfile cannot escape", warning)


if __name__ == "__main__":
    PREFABC = Path(sys.argv.pop(1)).resolve()
    os.environ.pop("MAKEFLAGS", None)
    unittest.main()
