"""Does what a page's blocks say in an empty folder, as its reader would."""
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path


class Following(unittest.TestCase):
    maxDiff = None

    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.home = Path(scratch.name)
        (cls.home / ".gitconfig").write_text("[user]\nname = test\nemail = test@example.com\n")
        cls.environment = {
            **{name: value for name, value in os.environ.items() if not name.startswith("GIT_")},
            "HOME": str(cls.home), "GIT_CONFIG_NOSYSTEM": "1"}

    @classmethod
    def put_on_path(cls, folder):
        cls.environment["PATH"] = f"{folder}{os.pathsep}{cls.environment['PATH']}"

    def setUp(self):
        self.project = Path(tempfile.mkdtemp(dir=self.home))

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

    def apply_diff(self, name, block):
        old, new = (line[1:] for line in block.text.splitlines())
        self.edit(name, old, new)

    def append_to_named_file(self, block):
        path = self.project / re.search(r"`(\S+)`:\s*\Z", block.before)[1]
        path.parent.mkdir(exist_ok=True)
        path.write_text(path.read_text("utf-8") + "\n" + block.text if path.exists()
                        else block.text, "utf-8")

    def follow(self, blocks, **own_steps):
        """`own_steps` has a function for each further language that the blocks are in."""
        steps = {"yaml": self.append_to_named_file, "console": self.expect_transcript,
                 "sh": lambda block: self.run_script(block.text), **own_steps}
        self.assertEqual({block.language for block in blocks}, set(steps))
        for block in blocks:
            steps[block.language](block)
