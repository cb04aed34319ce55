"""What only Windows gets wrong: letter case, shares, drives, long paths and file times.

usage: windows_test.py PREFABC    (under Wine, with WINEPREFIX set)
"""
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

PREFABC = sys.argv[1]
ROOT = Path(__file__).resolve().parents[2]


class Windows(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory())) / "größe 日本"
        for name in ("schemas", "prefabs"):
            shutil.copytree(ROOT / name, self.folder / name)

    def prefabc(self, *words, status=0):
        done = subprocess.run([PREFABC, *map(str, words)], cwd=self.folder, capture_output=True,
                              stdin=subprocess.DEVNULL)
        text = (done.stdout + done.stderr).decode()
        self.assertEqual(done.returncode, status, text)
        return text

    def test_a_message_spells_a_name_outside_ascii(self):
        (self.folder / "prefabs/é 1.yaml").write_text("prefabs: {A: {components: {Helth: }}}")
        self.assertIn("prefabs/é 1.yaml:1:28: error",
                      self.prefabc("check", "schemas", "prefabs", status=1))

    def test_a_path_may_start_with_a_slash_or_a_drive(self):
        self.prefabc("compile", self.folder, "-o", "../a.pfb")
        self.prefabc("compile", "Z:" + str(self.folder).replace("/", "\\"), "-o", "..\\b.pfb")
        self.assertEqual(*((self.folder.parent / name).read_bytes() for name in ("a.pfb", "b.pfb")))

    def test_a_folder_in_two_cases_is_read_once(self):
        self.assertEqual(self.prefabc("check", "schemas", "PREFABS", "prefabs"), "")

    def test_an_asset_must_have_the_case_that_it_has_on_the_disk(self):
        (self.folder / "art").mkdir()
        (self.folder / "art/Lamp.png").touch()
        (self.folder / "lamp.yaml").write_text(
            "components: {Sprite: {fields: {image: asset}}}\n"
            "prefabs: {Lamp: {components: {Sprite: {image: art/lamp.png}}}}\n")
        self.assertIn("art/Lamp.png", self.prefabc(
            "check", "lamp.yaml", "--asset-root", ".", "--deny-warnings", status=1))

    def test_diff_finds_a_folder_that_git_spells_otherwise(self):
        for words in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "first"]):
            subprocess.run(["git", "-c", "user.name=test", "-c", "user.email=test@example.com",
                            *words], cwd=self.folder, check=True)
        parts = self.folder / "prefabs/parts.yaml"
        parts.write_text(parts.read_text().replace("[0, 0, 1]", "[0, 0, 2]"))
        self.assertIn("5 prefabs differ: 5 changed",
                      self.prefabc("diff", "--git", "HEAD", "schemas", "Prefabs", status=1))

    def test_a_share_can_be_read_and_written_again(self):
        server = Path(os.environ["WINEPREFIX"]) / "dosdevices/unc" / self.folder.parent.name
        server.mkdir(parents=True)
        self.addCleanup(shutil.rmtree, server)
        (server / "share").symlink_to(self.folder)
        share = rf"\\{server.name}\share"
        for _ in range(2):
            self.prefabc("compile", rf"{share}\schemas", "prefabs", "-o", rf"{share}\x.pfb",
                         "--depfile", "x.d")
        self.assertRegex((self.folder / "x.d").read_text(), f"^//{server.name}/share/x.pfb:")

    def test_a_path_may_have_more_than_260_characters(self):
        deep = Path(*["a folder"] * 40)
        (self.folder / deep).mkdir(parents=True)
        self.prefabc("compile", "schemas", "prefabs", "-o", deep / "x.pfb")
        self.assertIn("Turret", self.prefabc("dump", deep / "x.pfb", "Turret"))
        self.assertIn(b"longPathAware", (Path(PREFABC).parent / "../bin/prefabc.exe").read_bytes())

    def test_an_output_is_no_older_than_the_folder_that_it_went_into(self):
        self.prefabc("compile", "schemas", "prefabs", "-o", "prefabs/x.pfb", "--depfile", "x.d")
        output, folder = (self.folder / name for name in ("prefabs/x.pfb", "prefabs"))
        self.assertGreaterEqual(output.stat().st_mtime_ns, folder.stat().st_mtime_ns)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
