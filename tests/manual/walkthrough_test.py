"""Follows the tutorial from an empty folder, and the README's diff, with an installed package.

usage: walkthrough_test.py BUILD CMAKE
"""
import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from pages import ROOT, blocks_of


class Walkthrough(unittest.TestCase):
    maxDiff = None

    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.home = Path(scratch.name)
        subprocess.run([CMAKE, "--install", BUILD, "--prefix", cls.home / "prefab"], check=True,
                       stdout=subprocess.DEVNULL)
        (cls.home / ".gitconfig").write_text("[user]\nname = test\nemail = test@example.com\n")
        path = [str(cls.home / "prefab/bin"), str(Path(CMAKE).parent), os.environ["PATH"]]
        cls.environment = {
            **{name: value for name, value in os.environ.items() if not name.startswith("GIT_")},
            "HOME": str(cls.home), "PATH": os.pathsep.join(path), "GIT_CONFIG_NOSYSTEM": "1"}

    def setUp(self):
        self.project = Path(tempfile.mkdtemp(dir=self.home))
        self.game = None

    def shell(self, script):
        return subprocess.run(["sh", "-c", script], cwd=self.project, env=self.environment,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)

    def run_script(self, script):
        for line in script.splitlines():
            done = self.shell(line)
            self.assertEqual(done.returncode, 0, f"{line}\n{done.stdout}")

    def expect_transcript(self, block):
        printed = "".join(f"$ {command}\n{self.shell(command).stdout}"
                          for command in re.findall(r"(?m)^\$ (.*)$", block.text))
        self.assertEqual(printed, block.text, f"{block.page}:{block.line}")

    def edit(self, name, old, new):
        text = (self.project / name).read_text("utf-8")
        self.assertEqual(text.count(old), 1, old)
        (self.project / name).write_text(text.replace(old, new), "utf-8")

    def append_to_named_file(self, block):
        path = self.project / re.search(r"`(\S+)`:\s*\Z", block.before)[1]
        path.parent.mkdir(exist_ok=True)
        path.write_text(path.read_text("utf-8") + "\n" + block.text if path.exists()
                        else block.text, "utf-8")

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
        old, new = (line[1:] for line in block.text.splitlines())
        self.edit("prefabs/defence.yaml", old, new)

    def expect_from_game(self, block):
        self.assertEqual(self.game.stderr.readline(), block.text)

    def test_the_tutorial_does_what_it_says(self):
        steps = {"yaml": self.append_to_named_file, "cmake": self.append_to_named_file,
                 "cpp": self.append_to_named_file, "sh": lambda block: self.run_script(block.text),
                 "console": self.expect_transcript, "diff": self.follow_diff,
                 "text": self.expect_from_game}
        installing, *blocks = blocks_of("docs/tutorial.md")
        self.assertIn("--prefix ~/prefab", installing.text)  # As setUpClass has done.
        self.assertEqual({block.language for block in blocks}, set(steps))
        for block in blocks:
            steps[block.language](block)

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
