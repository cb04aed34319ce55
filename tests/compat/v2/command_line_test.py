"""A script written against what release 1.1 added to prefabc. Never edit it."""

import csv
import json
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

PREFABC = os.path.abspath(sys.argv.pop(1))
HERE = Path(__file__).resolve().parent
TYPES = "schemas/types.yaml"
CREATURES = "prefabs/creatures.yaml"


def holds(new, old):
    """JSON may gain keys, and must keep all else."""
    if isinstance(old, dict):
        return isinstance(new, dict) and all(k in new and holds(new[k], old[k]) for k in old)
    if isinstance(old, list):
        return isinstance(new, list) and len(new) == len(old) and all(map(holds, new, old))
    return new == old


def all_facts(facts):
    for fact in facts:
        yield fact
        yield from all_facts(fact.get("details", []))


class SecondRelease(unittest.TestCase):
    """Each test runs in a copy of game/, with the other files one folder up."""

    def setUp(self):
        top = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, top)
        shutil.copytree(HERE, top / "v2")
        self.folder = top / "v2" / "game"

    def run_tool(self, words, status=0, **more):
        words = words.split() if isinstance(words, str) else words
        done = subprocess.run([PREFABC, *words], cwd=self.folder, capture_output=True,
                              check=False, **more)
        self.assertEqual(done.returncode, status, done.stderr)
        return done.stdout.decode("utf-8")

    def run_json(self, words, status=0):
        return json.loads(self.run_tool(words, status))

    def git(self, words):
        subprocess.run(["git", "-c", "user.name=a", "-c", "user.email=a@example.org",
                        "-c", "commit.gpgsign=false", *words.split()],
                       cwd=self.folder, capture_output=True, check=True)

    def read(self, name):
        return (self.folder / name).read_text("utf-8")

    def write(self, name, text):
        (self.folder / name).write_bytes(text.encode("utf-8"))

    def edit(self, name, old, new):
        self.assertIn(old, self.read(name))
        self.write(name, self.read(name).replace(old, new))

    def assert_dumps(self, words, name):
        printed = self.run_json(f"dump {words} --json")
        expected = json.loads((HERE / name).read_bytes())
        self.assertEqual(list(printed["prefabs"]), list(expected["prefabs"]))
        self.assertTrue(holds(printed, expected), printed)

    def assert_has(self, items, wanted):
        self.assertTrue(any(holds(item, wanted) for item in items), items)

    def test_the_language_means_what_it_did(self):
        for flags in ("", "--no-flatten", "../game_flat_zstd.pfb"):
            self.run_tool(f"compile {flags} --deny-warnings -o out.pfb")
            self.assert_dumps("out.pfb", "game_flat_plain.json")

    def test_seeds_and_arguments(self):
        self.run_tool("compile -o out.pfb")
        for bundle in ("out.pfb", "../game_flat_plain.pfb", "../game_calls_zstd.pfb"):
            self.assert_dumps(
                f"{bundle} Abacus Goblin Grove Tree --seed 3 --set x=4 --set n=5 --set lit=false"
                " --set mood=calm --set level=9 --set danger=7", "game_with_arguments.json")

    def test_layers(self):
        stored = "--base ../game_flat_zstd.pfb --base ../level.pfb --base ../mod.pfb"
        self.assert_dumps(f"../tweak.pfb {stored}", "stack.json")
        self.run_tool("compile --keep-sources -o game.pfb")
        self.run_tool("compile ../level --base prefab.project -o level.pfb")
        self.run_tool("compile ../mod --base game.pfb --keep-sources -o mod.pfb")
        self.run_tool("compile ../tweak/prefab.project -o tweak.pfb")
        self.assert_dumps("tweak.pfb --base game.pfb --base level.pfb --base mod.pfb", "stack.json")
        self.run_tool("dump ../tweak.pfb --base game.pfb", 1)
        for words in ("check ../mod", "list ../mod", "uses prefab Bat ../mod", "explain Bat ../mod",
                      "generate ../level -o a.hpp", "json-schema ../level -o a.json",
                      "inspect mod.pfb"):
            self.run_tool(f"{words} --base game.pfb")

    def test_layers_of_a_project(self):
        for layer in ("level", "mod"):
            shutil.copytree(HERE / layer, self.folder / layer)
        self.write("prefab.project", self.read("prefab.project") + "layers: [level, mod]\n")
        self.git("init -q")
        self.git("add .")
        self.git("commit -qm first")
        self.run_tool("check")
        self.run_tool("compile -o out.pfb")
        self.assert_dumps("out.pfb", "game_flat_plain.json")
        unused = self.run_json("list --unused --format json")["prefabs"]
        self.assert_has(unused, {"name": "Crypt", "file": "level/level.yaml", "line": 5})
        uses = self.run_json("uses prefab Monster --format json")["uses"]
        self.assert_has(uses, {"file": "mod/mod.yaml", "line": 5, "column": 5})
        self.assertEqual(self.run_json("explain Exit --format json")["prefab"], "Exit")

        self.edit(CREATURES, "base / 2", "base / 4")
        self.edit(CREATURES, "2 + $level", "3 + $level")
        self.edit("level/level.yaml", "sign: string", "sign: string, width: i32")
        found = self.run_json("diff --git HEAD --format json", 1)
        self.assertEqual([(change.get("layer"), change["old"], change["new"])
                          for change in found["changes"] if change["prefab"] == "Bat"],
                         [(None, 20, 10), ("mod", 60, 30)])
        self.assert_has(found["changes"], {"prefab": "Crypt", "layer": "level",
                                           "path": "/keeper/hand", "old": 5, "new": 6})
        self.assertTrue(holds(found["types"], [
            {"type": "Door", "layer": "level", "member": "width", "kind": "added"}]), found)

        self.run_tool("rename prefab Monster Beast --no-was")
        self.assertIn("Beast:", self.read("mod/mod.yaml"))
        self.edit("mod/mod.yaml", "Beast:", "Monster:")
        self.run_tool("check", 1)
        self.run_tool("compile -o out.pfb")

    def test_roots_and_inputs(self):
        self.run_tool("compile --root Boss -o out.pfb --list-inputs inputs.txt")
        self.assertEqual(list(self.run_json("dump out.pfb --json")["prefabs"]),
                         ["Boss", "GunPistol", "GunRifle"])
        self.assertTrue(any(line.endswith("guns.csv")
                            for line in self.read("inputs.txt").splitlines()))

    def test_yaml_from_a_bundle_compiles_to_the_same(self):
        self.write("back.yaml", self.run_tool("dump ../game_flat_plain.pfb --yaml -I schemas"))
        self.run_tool("compile schemas back.yaml -o out.pfb")
        self.assert_dumps("out.pfb", "game_flat_plain.json")

    def test_init(self):
        self.run_tool("init ../new")
        self.run_tool("check ../new/prefab.project --deny-warnings")
        self.assertIn("merge=prefab", self.read("../new/.gitattributes"))

    def test_list(self):
        listed = self.run_json(["list", "--extends", "Monster", "--has", "Look", "--where",
                                "Health.max < 100", "--show", "Health.max", "--format", "json"])
        self.assertTrue(holds(listed, {"prefabs": [
            {"name": "Bat", "abstract": False, "file": CREATURES, "line": 16,
             "extends": ["Monster"], "values": {"Health.max": 20}}]}), listed)
        rows = list(csv.reader(self.run_tool("list --unused --format csv").splitlines()))
        self.assertEqual([row[0] for row in rows[1:]], ["Abacus", "Grove", "Sword1", "Sword2"])
        self.assertIn("digraph", self.run_tool("list --format dot"))
        self.run_tool("list --has Nothing", 1)

    def test_uses(self):
        self.assertEqual(self.run_json("uses constant tiers --format json"),
                         {"uses": [{"file": CREATURES, "line": 28, "column": 18}]})
        for what in ("prefab Goblin", "type Health", "field Health.max", "value Mood.wild",
                     "parameter Goblin.level"):
            self.assertTrue(self.run_json(f"uses {what} --format json")["uses"], what)
        self.assertEqual(self.run_json("uses child Goblin/hand --format json")["uses"], [])

    def test_rename_and_fix(self):
        before = self.read(CREATURES)
        self.assertIn("Ent", self.run_tool("rename prefab Tree Ent --dry-run"))
        self.assertEqual(self.read(CREATURES), before)
        self.run_tool("rename prefab Tree Bat", 1)
        self.run_tool("rename prefab Tree Ent --no-was")
        self.assertEqual(self.read(CREATURES), before.replace("Tree", "Ent"))

        self.run_tool("rename field Health.max most")
        self.write("prefabs/late.yaml", "prefabs: {Late: {components: {Health: {max: 1}}}}\n")
        self.run_tool("check")
        self.run_tool("check --deny-warnings", 1)
        self.run_tool("check --fix --deny-warnings")
        self.assertIn("most: 1", self.read("prefabs/late.yaml"))

    def test_merge(self):
        def merge(ours, theirs, status):
            for name, fields in (("base", "a: 1, b: 1"), ("ours", ours), ("theirs", theirs)):
                self.write(name, "prefabs:\n  P: {components: {C: {" + fields + "}}}\n")
            self.run_tool("merge --marker-size 9 base ours theirs", status)
            return self.read("ours")
        self.assertIn("a: 2, b: 3", merge("a: 2, b: 1", "a: 1, b: 3", 0))
        self.assertIn("<" * 9, merge("a: 2, b: 1", "a: 3, b: 1", 1))

    def test_migrate(self):
        self.run_tool("migrate ../game_flat_plain.pfb ../patched --level 0 -o new.pfb"
                      " --depfile new.d --list-inputs new.txt")
        bat = self.run_json("dump new.pfb Bat --json")["prefabs"]["Bat"]["entities"][0]
        self.assertEqual(bat["components"]["Life"], {"armour": 3, "most": 20, "current": 40})
        self.run_tool("migrate ../world_zstd.sav ../patched -o new.sav")
        self.run_tool("inspect new.sav")
        self.run_tool("diff ../world_plain.sav ../world_zstd.sav")
        self.run_tool("diff ../world_plain.sav new.sav", 1)
        self.edit(TYPES, "max: {type: i32, default: 100, max: 100000}", "max: u8")
        self.run_tool("migrate ../game_flat_plain.pfb -o never.pfb", 1)
        self.assertFalse((self.folder / "never.pfb").exists())

    def test_diff_of_types(self):
        self.run_tool("diff schemas ../patched --fail-on may_fail")
        found = self.run_json("diff schemas ../patched --fail-on migrates --format json", 3)
        types = found["types"]
        self.assert_has(types, {"type": "Life", "kind": "changed", "renamed_from": "Health",
                                "effect": "migrates"})
        self.assert_has(types, {"type": "Life", "member": "most", "kind": "changed",
                                "aspect": "type", "old": "i32", "new": "i64", "effect": "migrates",
                                "cause": {"line": 18}})
        self.assert_has(types, {"type": "Weapon", "member": "automatic", "kind": "removed"})

    def test_diff_of_prefabs(self):
        self.git("init -q")
        self.git("add .")
        self.git("commit -qm first")
        self.edit(CREATURES, "2 + $level", "3 + $level")
        self.edit(CREATURES, "tiers: 3", "tiers: 4")
        self.write("prefabs/more.yaml",
                   "prefabs: {Broken: {extends: Nothing}, Pup: {extends: Bat}}\n")
        self.run_tool("diff --git HEAD", 2)
        found = self.run_json("diff --git HEAD --keep-going --format json", 1)
        self.assertEqual(found["skipped"], ["Broken"])
        self.assert_has(found["changes"], {"prefab": "Goblin", "old": {"$formula": "2 + $level"},
                                           "new": {"$formula": "3 + $level"}})
        self.assert_has(found["changes"], {"prefab": "Pup", "kind": "added", "extends": ["Bat"]})
        self.assert_has(found["changes"], {"prefab": "Sword3", "kind": "added", "values": {
            "entities": [{"path": "/", "components": {"Weapon": {"damage": 30}}}]}})

    def test_diff_of_a_child_that_resembles_another(self):
        for side, child, current in (("old", "deck", 1), ("new", "bridge", 2)):
            health = {"Health": {"current": current, "max": 5}, "Hostile": {}}
            self.write(f"{side}.yaml", json.dumps(
                {"prefabs": {"Ship": {"children": {child: {"components": health}}}}}))
        changes = self.run_json("diff old.yaml new.yaml -I schemas --format json", 1)["changes"]
        self.assert_has(changes, {"prefab": "Ship", "path": "/deck", "kind": "removed"})
        self.assert_has(changes, {
            "prefab": "Ship", "path": "/bridge", "kind": "added", "resembles": "/deck",
            "changes": [{"prefab": "Ship", "path": "/bridge", "component": "Health",
                         "field": ["current"], "kind": "changed", "old": 1, "new": 2}]})

    def test_diff_of_a_merge(self):
        self.git("init -q -b trunk")
        self.git("add .")
        self.git("commit -qm first")
        self.git("checkout -qb side")
        self.write("prefabs/pup.yaml", "prefabs: {Pup: {extends: Bat}}\n")
        self.git("add .")
        self.git("commit -qm pup")
        self.git("checkout -q trunk")
        self.edit(CREATURES, "base / 2", "base / 4")
        self.git("commit -qam weaker")
        self.git("merge -q --no-edit side")
        changes = self.run_json("diff --merge HEAD --format json", 1)["changes"]
        self.assertTrue(holds(changes, [{"prefab": "Pup", "old": 20, "new": 10}]), changes)

    def test_explain(self):
        told = self.run_json("explain Bat ../mod --base prefab.project --format json")
        self.assertEqual(told["prefab"], "Bat")
        facts = list(all_facts(told["facts"]))
        self.assert_has(facts, {"kind": "entity", "extends": ["Monster"], "abstract": False})
        self.assert_has(facts, {"kind": "component", "name": "Health"})
        self.assert_has(facts, {"kind": "value", "name": "max", "value": 60, "written": "base / 2",
                                "line": 16, "owner": "Bat"})
        self.assertLessEqual({"operand", "overridden"}, {fact["kind"] for fact in facts})
        self.assert_has(list(all_facts(self.run_json("explain Sword1 --format json")["facts"])),
                        {"kind": "variable"})
        self.assertTrue(all("text" in fact for fact in facts))

    def test_explain_of_a_patch(self):
        told = self.run_json("explain Monster ../mod --base prefab.project --format json")
        self.assert_has(list(all_facts(told["facts"])),
                        {"kind": "patch", "name": "Monster", "file": "../mod/mod.yaml", "line": 5})

    def test_explain_of_an_edited_list(self):
        told = self.run_json("explain Boss --field Pack.stacks --format json")
        items = [fact for fact in all_facts(told["facts"]) if fact["kind"] == "item"]
        self.assertTrue(holds(items, [
            {"index": 0, "value": {"item": "GunPistol", "count": 2}, "file": CREATURES},
            {"index": 1, "value": {"item": "GunRifle", "count": 7}, "file": CREATURES, "line": 22,
             "owner": "Boss"}]), items)

    def test_language_server(self):
        requests = [{"id": 1, "method": "initialize",
                     "params": {"rootUri": None, "capabilities": {}}},
                    {"id": 2, "method": "shutdown"}, {"method": "exit"}]
        bodies = [json.dumps({"jsonrpc": "2.0", **request}) for request in requests]
        sent = "".join(f"Content-Length: {len(body)}\r\n\r\n{body}" for body in bodies)
        self.assertIn("renameProvider", self.run_tool("lsp --stdio", input=sent.encode()))


unittest.main()
