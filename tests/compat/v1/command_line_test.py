"""A script written against the first release's prefabc. Never edit it."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

PREFABC = os.path.abspath(sys.argv.pop(1))
HERE = Path(__file__).resolve().parent


def holds(new, old):
    """JSON may gain keys, and must keep all else."""
    if isinstance(old, dict):
        return isinstance(new, dict) and all(k in new and holds(new[k], old[k]) for k in old)
    if isinstance(old, list):
        return isinstance(new, list) and len(new) == len(old) and all(map(holds, new, old))
    return new == old


class FirstRelease(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)
        for name in ("schemas", "prefabs", "edited"):
            shutil.copytree(HERE / name, self.folder / name)

    def run_tool(self, words, status=0):
        done = subprocess.run([PREFABC, *words.split()], cwd=self.folder, capture_output=True,
                              encoding="utf-8", check=False)
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def read(self, name):
        return (self.folder / name).read_text("utf-8")

    def assert_holds(self, printed, name):
        self.assertTrue(holds(json.loads(printed), json.loads((HERE / name).read_bytes())), printed)

    def test_version_and_help(self):
        self.assertRegex(self.run_tool("--version").stdout,
                         r"^prefabc \d+\.\d+\.\d+ \(bundle format \d+\)\n$")
        self.assertIn("compile", self.run_tool("--help").stdout)
        self.run_tool("compile --no-such-flag", 2)

    def test_the_language_means_what_it_did(self):
        for flags in ("", "schemas prefabs --level 0 --no-flatten -j 1",
                      "--jobs 2 --max-entities 999 --max-values 99999999 --max-bytes 999999"):
            self.run_tool(f"compile {flags} -o game.pfb")
            self.assert_holds(self.run_tool("dump game.pfb --json").stdout, "game_flat_plain.json")

    def test_assets_and_depfiles(self):
        self.run_tool("check --asset-root .", 1)
        (self.folder / "art").mkdir()
        (self.folder / "art/wolf.png").touch()
        self.run_tool("compile --asset-root . --depfile game.d --output game.pfb")
        self.assertRegex(self.read("game.d"), r"(?s)game\.pfb:.*creatures\.yaml")

    def test_watch(self):
        with subprocess.Popen([PREFABC, "compile", "--watch", "-o", "game.pfb"], cwd=self.folder,
                              stderr=subprocess.DEVNULL) as watcher:
            while not (self.folder / "game.pfb").exists() and watcher.poll() is None:
                time.sleep(0.02)
            self.assertIsNone(watcher.poll())
            watcher.terminate()

    def test_generate_and_json_schema(self):
        self.run_tool("generate schemas --namespace a::b --depfile types.d -o types.hpp")
        self.assertIn("namespace a::b", self.read("types.hpp"))
        self.assertIn("types.yaml", self.read("types.d"))
        self.run_tool("json-schema schemas prefabs -o editor.json")
        self.assertIn("$schema", json.loads(self.read("editor.json")))

    def test_dump_inspect_and_explain(self):
        self.run_tool("compile -o game.pfb")
        limits = "--max-entities 99 --max-bytes 999999"
        dumped = self.run_tool(f"dump game.pfb Wolf --json --set health=7 {limits}").stdout
        root = json.loads(dumped)["prefabs"]["Wolf"]["entities"][0]
        self.assertEqual(root["components"]["Health"]["current"], 7)
        self.run_tool("dump game.pfb Wolf --set health=501", 1)
        self.run_tool("dump missing.pfb", 2)
        self.assertIn("art/wolf.png", self.run_tool(f"inspect game.pfb Wolf {limits}").stdout)
        explained = self.run_tool(
            "explain Den schemas prefabs --entity alpha --component Health --field max").stdout
        self.assertRegex(explained, r"creatures\.yaml:\d+")

    def test_diagnostics(self):
        (self.folder / "bad.yaml").write_text("prefabs:\n  A: {components: {Helth: }}\n")
        check = "check schemas bad.yaml --diagnostics "
        self.assertRegex(self.run_tool(check + "text", 1).stderr, r"^bad\.yaml:2:20: error: ")
        self.assertRegex(self.run_tool(check + "github", 1).stderr,
                         r"^::error file=bad\.yaml,line=2,col=20")
        [found] = json.loads(self.run_tool(check + "json", 1).stderr)["diagnostics"]
        self.assertTrue(holds(found, {"severity": "error", "file": "bad.yaml", "line": 2,
                                      "column": 20, "length": 5, "notes": []}))
        self.assertTrue(re.search("Helth", found["message"]) and re.search("Health", found["help"]))

    def test_diff(self):
        sides = "edited/before.yaml edited/after.yaml"
        self.assert_holds(self.run_tool(f"diff {sides} -I schemas --format json", 1).stdout,
                          "edited/changes.json")
        for form in ("text", "markdown"):
            printed = self.run_tool(f"diff {sides} --context schemas --all --format {form}", 1)
            self.assertIn("Keep", printed.stdout)
        self.run_tool(f"diff {sides}", 2)

    def test_diff_of_revisions(self):
        git = ["git", "-c", "user.name=A", "-c", "user.email=a@example.com"]
        for words in ("init -q", "add .", "commit -qm first --no-gpg-sign"):
            subprocess.run(git + words.split(), cwd=self.folder, check=True)
        for revisions in ("HEAD", "HEAD..HEAD", "HEAD...HEAD schemas prefabs"):
            self.run_tool(f"diff --git {revisions}")
        shutil.copy(self.folder / "edited/after.yaml", self.folder / "prefabs")
        self.run_tool("diff --git HEAD", 1)


unittest.main()
