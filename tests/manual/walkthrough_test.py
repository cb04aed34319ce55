"""Follows the tutorial from an empty folder, and the README's diff, with an installed package.

usage: walkthrough_test.py BUILD CMAKE
"""
import shutil
import subprocess
import sys
import unittest
from pathlib import Path

from following import Following
from pages import ROOT, blocks_of


class Walkthrough(Following):
    game = None

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        subprocess.run([CMAKE, "--install", BUILD, "--prefix", cls.home / "prefab"], check=True,
                       stdout=subprocess.DEVNULL)
        cls.put_on_path(Path(CMAKE).parent)
        cls.put_on_path(cls.home / "prefab/bin")

    def expect_the_example(self):
        example = ROOT / "examples/tutorial"
        for name in ("CMakeLists.txt", "main.cpp", "schemas/defence.yaml", "prefabs/defence.yaml"):
            self.assertEqual((self.project / name).read_text("utf-8"),
                             (example / name).read_text("utf-8"), name)

    def start_game(self):
        self.game = subprocess.Popen([self.project / "build/game", "--live"], text=True,
                                     stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        self.addCleanup(self.game.communicate)
        self.addCleanup(self.game.kill)
        # It has loaded the old bundle once it has something to say.
        self.assertEqual(self.game.stdout.readline(), "rat falls\n")

    def follow_diff(self, block):
        if self.game is None:
            self.expect_the_example()
            self.start_game()
        self.apply_diff("prefabs/defence.yaml", block)

    def expect_from_game(self, block):
        self.assertEqual(self.game.stderr.readline(), block.text)

    def test_the_tutorial_does_what_it_says(self):
        installing, *blocks = blocks_of("docs/tutorial.md")
        self.assertIn("--prefix ~/prefab", installing.text)  # As setUpClass has done.
        self.follow(blocks, cmake=self.append_to_named_file, cpp=self.append_to_named_file,
                    diff=self.follow_diff, text=self.expect_from_game)

    def test_the_readmes_diff_is_what_it_prints(self):
        for folder in ("schemas", "prefabs"):
            shutil.copytree(ROOT / folder, self.project / folder)
        self.run_script("git init && git add . && git commit -m sample")
        self.edit("prefabs/parts.yaml", "[0, 0, 1]", "[0, 0, 2]")
        [transcript] = (block for block in blocks_of("README.md") if block.language == "console")
        self.expect_transcript(transcript)


if __name__ == "__main__":
    BUILD, CMAKE = sys.argv.pop(1), sys.argv.pop(1)
    unittest.main()
