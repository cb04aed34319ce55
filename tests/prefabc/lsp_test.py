"""Drives `prefabc lsp` as an editor does. In a text, `|` marks the cursor.

usage: lsp_test.py PREFABC
"""
import json
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from lsp_client import Client, IS_UNDER_WINE, PATIENCE, covered, edited, framed, position, uri_of

HERE = Path(__file__).resolve().parent
TYPES, ORCS, NEW = "schemas/types.yaml", "prefabs/orcs.yaml", "prefabs/new one.yaml"
CAMP = "prefabs:\n  Camp: {extends: Chief}\n  Fort: {extends: Camp}\n"
FILES = {
    "prefab.project": "sources: [schemas, prefabs]\nasset_root: assets\n",
    "assets/art/orc.png": "",
    TYPES: """\
enums:
  Mood: {values: [calm, angry]}
flags:
  Marks: {values: [red, tall]}
structs:
  Circle: {fields: {radius: f32}}
unions:
  Shape: {cases: {round: Circle, dot: null}}
components:
  Health:
    doc: "Hit *points* <b>[left](x)"
    fields:
      max: {type: i32, default: 100, doc: The most it can have.}
  Mind:
    fields: {mood: Mood, marks: Marks, shape: Shape, friend: entity, spawns: prefab, face: asset}
  Label: {fields: {text: string}}
events:
  Born: {fields: {loud: bool}}
""",
    ORCS: """\
constants:
  toughness: 40
prefabs:
  Orc:
    doc: A grunt.
    params:
      level: {type: i32, default: 1}
    components:
      Health: {max: $toughness + 2}
      Label: {text: "a ``` b"}
      Mind: {mood: angry, marks: [tall], shape: {round: {radius: $level * 2}}, friend: arm/hand}
    children:
      arm:
        children:
          hand: {components: {Health: }}
      post$(i):
        for: {i: 2}
        components: {Health: {max: $i + $toughness}}
    events:
      - Born: {loud: true}
  Chief:
    extends: Orc
    with: {level: 3}
    components:
      Health: {max: base * 2}
      Label: {text: "😀 é"}
      Mind: {face: art/orc.png, spawns: Orc}
    override:
      arm/hand: {components: {Health: {max: 7}}}
"""}

# A use, the file and the place of its definition, and how many uses there are.
NAMES = [
    ("extends: O|rc", ORCS, "  |Orc:", 2),
    ("{Hea|lth: {max: 7", TYPES, "  |Health:", 5),
    ("- Bo|rn", TYPES, "|Born", 1),
    ("{m|ax: base", TYPES, "|max", 4),
    ("an|gry", TYPES, "|angry", 1),
    ("[ta|ll]", TYPES, "|tall", 1),
    ("{ro|und", TYPES, "|round", 1),
    ("$le|vel * 2", ORCS, "  |level:", 2),
    ("{lev|el: 3", ORCS, "  |level:", 2),
    ("arm/ha|nd: {", ORCS, " |hand:", 2),
    ("friend: a|rm", ORCS, " |arm:", 2),
    ("$i + $tough|ness", ORCS, "|toughness", 2)]

# What follows `extends: Orc` in a new prefab, and some of what is offered there.
OFFERS = [
    ("|", "components override with"),
    ("components:\n      He|", "Health Mind"),
    ("components: {Health: {|", "max"),
    ("components: {Health: {max: $|}}", "$level $toughness"),
    ("components: {Health: {max: 2 * $tou|}}", "$toughness"),
    ('components: {Label: {text: "x$(|', "toughness"),
    ("components: {Mind: {mood: |}}", "calm angry"),
    ("components: {Mind: {mood: {$pick: [calm, |]}}}", "angry"),
    ("components: {Mind: {marks: [|]}}", "red tall"),
    ("components: {Mind: {shape: {|}}}", "round dot"),
    ("components: {Mind: {shape: {round: {|}}}}", "radius"),
    ("components: {Mind: {spawns: |}}", "Orc Chief"),
    ("components: {Mind: {face: art/|}}", "art/orc.png"),
    ("components: {Mind: {friend: |}}", "arm post0 post1"),
    ("components: {Mind: {friend: arm/|}}", "arm/hand"),
    ("events:\n      - |", "Born"),
    ("with: {|}", "level"),
    ("override:\n      arm/|", "arm/hand"),
    ("remove: {components: [|]}", "Health Label"),
    ("remove: {children: [|]}", "arm"),
    ("children: {pet: {extends: |}}", "Orc Chief"),
    ("children:\n      n$(k):\n        for: {k: 3}\n        with: {x: 1}\n"
     "        components: {Health: {max: $|}}", "$k")]


def place(text, marked):
    return position(text, text.index(marked.replace("|", "")) + marked.index("|"))


class InProject(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="lsp é %41#")
        self.addCleanup(folder.cleanup)
        self.root = Path(folder.name).resolve()
        for name, text in FILES.items():
            self.save(name, text)
        self.client = Client(PREFABC, self.root)
        self.addCleanup(self.client.close)

    def save(self, name, text):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_bytes(text.encode())

    def on(self, feature, marked, name=ORCS, **more):
        return self.client.at(feature, name, place(FILES[name], marked), **more)

    def name_of(self, uri):
        return next(name for name in FILES if self.client.document(name)["uri"] == uri)


class Features(InProject):
    def setUp(self):
        super().setUp()
        self.client.start()
        self.assertEqual(self.client.problems(), [])

    def test_every_kind_of_name_has_a_definition_a_hover_and_references(self):
        for use, name, definition, count in NAMES:
            with self.subTest(use):
                found = self.on("definition", use)
                self.assertEqual(found["uri"], self.client.document(name)["uri"])
                self.assertEqual(found["range"]["start"], place(FILES[name], definition))
                word = covered(FILES[name], found["range"])
                self.assertIn(word, self.on("hover", use)["contents"]["value"])
                uses = self.on("references", use, context={"includeDeclaration": False})
                self.assertEqual([covered(FILES[self.name_of(one["uri"])], one["range"])
                                  for one in uses], [word] * count)
                self.assertEqual(self.on("references", definition, name,
                                         context={"includeDeclaration": True}), [found, *uses])

    def test_every_kind_of_name_is_renamed_with_all_its_uses(self):
        for use, _, _, count in NAMES:
            with self.subTest(use):
                ready = self.on("prepareRename", use)
                self.assertEqual(covered(FILES[ORCS], ready["range"]), ready["placeholder"])
                changes = self.on("rename", use, newName="Zed")["changes"]
                texts = {self.name_of(uri): edited(FILES[self.name_of(uri)], edits)
                         for uri, edits in changes.items()}
                for name, text in texts.items():
                    self.client.open(name, text)
                problems = self.client.problems()
                for name in texts:
                    self.client.notify("textDocument/didClose",
                                       textDocument=self.client.document(name))
                self.assertEqual(problems, [])
                # The entry under `renamed` is neither a use nor the definition.
                joined = "".join(texts.values())
                self.assertEqual(joined.count("Zed") - joined.count("renamed"), count + 1)

    def test_a_rename_to_a_name_that_is_taken_is_refused(self):
        reply = self.client.call("textDocument/rename", textDocument=self.client.document(ORCS),
                                 position=place(FILES[ORCS], "|Chief"), newName="Orc")
        self.assertIn("'Orc'", reply["error"]["message"])

    def test_completion_knows_what_belongs_there(self):
        for rest, wanted in OFFERS:
            with self.subTest(rest):
                marked = f"prefabs:\n  Cub:\n    extends: Orc\n    {rest}\n"
                text = marked.replace("|", "")
                self.client.open(NEW, text)
                items = self.client.at("completion", NEW, place(text, marked))
                self.assertLessEqual(set(wanted.split()), {one["label"] for one in items})

    def test_a_completion_is_text_that_yaml_reads_as_the_name(self):
        text = "prefabs:\n  'a, #$1':\n  B: {extends: [a]}\n"
        self.client.open(NEW, text)
        items = self.client.at("completion", NEW, place(text, "[a|]"))
        item = next(one for one in items if one["label"] == "a, #$1")
        self.assertNotIn("insertTextFormat", item)
        self.assertRegex(edited(text, [item["textEdit"]]), r"""\[(['"])a, #\$+1\1\]""")

    def test_hover_tells_what_is_inherited_and_keeps_text_as_text(self):
        shown = self.on("hover", "{m|ax: base")["contents"]["value"].replace("\\", "")
        for part in ["max: i32", "The most it can have.", "from Orc (orcs.yaml:9)", "42"]:
            self.assertIn(part, shown)
        self.assertIn(r"Hit \*points\* \<b\>\[left\]\(x\)",
                      self.on("hover", "{Hea|lth: {max: 7")["contents"]["value"])
        self.assertIn('````yaml\n"a ``` b"\n````',
                      self.on("hover", '{te|xt: "😀')["contents"]["value"])

    def test_a_suggestion_is_a_quick_fix(self):
        for right, wrong in [("extends: Orc", "extends: Ork"), ("arm/hand}", "arm/hnad}"),
                             ("$toughness + 2", "$tuoghness + 2"), ("mood:", "mod:"),
                             ("angry", "angyr"), ("    with:", "    wiht:")]:
            with self.subTest(wrong):
                text = FILES[ORCS].replace(right, wrong)
                self.client.open(ORCS, text)
                [problem] = self.client.problems()
                [fix] = self.client.ask("textDocument/codeAction", range=problem["range"],
                                        textDocument=self.client.document(ORCS), context={})
                [edits] = fix["edit"]["changes"].values()
                self.assertEqual(edited(text, edits), FILES[ORCS])

    def test_symbols(self):
        def names(symbols):
            return [[one["name"], *names(one["children"])] for one in symbols]
        found = self.client.ask("textDocument/documentSymbol",
                                textDocument=self.client.document(ORCS))
        self.assertCountEqual(names(found), [
            ["Orc", ["level"], ["arm", ["hand"]], ["post0"], ["post1"]], ["Chief"], ["toughness"]])
        self.assertEqual([one["name"] for one in self.client.ask("workspace/symbol", query="hlth")],
                         ["Health"])

    def test_diagnostics_follow_the_disk_unasked_and_are_cleared(self):
        uri = self.client.document(NEW)["uri"]
        for mend in [lambda: self.save(NEW, "prefabs: {Cub: {extends: Orc}}"),
                     (self.root / NEW).unlink]:
            self.save(NEW, "prefabs: {Cub: {extends: Orrrc}}")
            while not self.client.diagnostics.get(uri):
                self.client.receive()
            mend()
            while self.client.diagnostics[uri]:
                self.client.receive()

    def test_an_edit_is_checked_in_files_that_are_not_open_until_it_is_dropped(self):
        self.client.open(TYPES, FILES[TYPES].replace("angry", "cross"))
        self.assertEqual(len(self.client.problems(ORCS)), 1)
        self.client.notify("textDocument/didClose", textDocument=self.client.document(TYPES))
        self.assertEqual(self.client.problems(), [])

    def test_a_file_outside_the_sources_is_left_alone(self):
        for name in ["ci/steps.yaml", "../elsewhere.yaml", "prefabs/notes.txt"]:
            self.client.open(name, "jobs: [")
            for feature in ["completion", "hover", "definition", "references", "prepareRename"]:
                self.assertFalse(self.client.at(feature, name, {"line": 0, "character": 2}))
        self.client.notify("textDocument/didOpen", textDocument={"uri": "untitled:1", "text": "["})
        self.client.problems()
        self.assertEqual(self.client.notices, [])

    def test_a_file_is_typed_a_character_at_a_time(self):
        """Others extend what is being typed, and must not each complain of it."""
        self.save(NEW, "prefabs:\n" + "".join(f"  Cub{n}: {{extends: Orc}}\n" for n in range(30)))
        text = FILES[ORCS]
        start = text.index("    doc: A grunt")
        self.client.open(ORCS, text[:start])
        for offset in range(start, len(text)):
            before, after = position(text, offset), position(text, offset + 1)
            self.client.write(self.client.change(ORCS, text[offset],
                                                 range={"start": before, "end": before}))
            self.client.at("completion", ORCS, after)
            self.client.at("hover", ORCS, after)
            self.assertLessEqual(len(self.client.problems()), 3, text[:offset + 1])
        self.assertEqual(self.client.problems(), [])

    def test_each_line_of_a_real_file_is_typed_in_its_place(self):
        for folder in ["schemas", "prefabs"]:
            shutil.rmtree(self.root / folder)
            shutil.copytree(HERE.parents[1] / folder, self.root / folder)
        (self.root / "prefab.project").unlink()
        path = max((self.root / "prefabs").rglob("*.yaml"), key=lambda one: one.stat().st_size)
        text = path.read_text()
        for offset in range(min(len(text), 1500)):
            typed = text[:offset] + text[text.index("\n", offset):]
            self.client.open(path, typed)
            self.client.at("completion", path, position(typed, offset))
            self.client.at("hover", path, position(typed, offset))
            # Until a definition has its name, whatever uses it is rightly in error.
            line = typed[typed.rfind("\n", 0, offset) + 1:offset]
            if line.startswith("      ") and line.strip():
                self.assertLessEqual(len(self.client.problems()), 3, line)

    def test_a_burst_of_edits_is_not_checked_one_by_one(self):
        self.client.open(NEW, "")
        many = "prefabs:\n" + "".join(f"  P{n}: {{extends: Orc}}\n" for n in range(2000))
        self.save("prefabs/many.yaml", many)
        self.client.write(b"".join(self.client.change(NEW, f"prefabs: {{A: {{extends: No{n}}}}}")
                                   for n in range(200)))
        self.assertIn("'No199'", self.client.problems(NEW)[0]["message"])
        self.assertLess(len(self.client.notices), 20)

    @unittest.skipIf(not sys.platform.startswith("linux"), "reads /proc")
    @unittest.skipIf(IS_UNDER_WINE, "it would measure Wine's own memory")
    def test_ten_thousand_edits_do_not_grow_memory(self):
        process = Path("/proc", str(self.client.process.pid))
        if "san.so" in (process / "maps").read_text() or b"__asan" in Path(PREFABC).read_bytes():
            self.skipTest("a sanitizer holds on to what is freed")
        self.client.open(NEW, "")
        sizes = []
        for edit in range(10001):
            self.client.write(self.client.change(NEW, f"prefabs: {{A{edit}: {{extends: Ork}}}}"))
            self.client.problems()
            if edit in (1000, 10000):
                pages = int((process / "statm").read_text().split()[1])
                sizes.append(pages * os.sysconf("SC_PAGESIZE"))
        self.assertLess(sizes[1] - sizes[0], 500_000)


class InALayer(InProject):
    MOD = """\
patches:
  constants: {toughness: base + 1}
  prefabs:
    Orc:
      components: {Health: {max: base * 3}}
      override: {arm: }
      children: {tail: }
prefabs:
  Cub: {extends: Chief}
  Pup: {extends: Cub}
"""

    def start_over(self, base):
        self.save("mod/prefab.project", f"sources: [mod.yaml]\nbases: [../{base}]\n")
        self.save("mod/mod.yaml", self.MOD)
        self.client.root = self.root / "mod"
        self.client.start()
        self.client.open("mod.yaml", self.MOD)
        self.assertEqual(self.client.problems(), [])
        shown = self.on("hover", "{m|ax")["contents"]["value"].replace("\\", "")
        self.assertIn("from Orc (orcs.yaml:9):\n\n```yaml\n43\n", shown)
        for marked, wanted in [("    |Orc", "Chief"), ("{|arm", "post0"), ("{|tou", "toughness"),
                               ("|patches", "patches"), ("|children", "optional")]:
            self.assertIn(wanted, [one["label"] for one in self.on("completion", marked)])
        for marked in ["extends: C|ub", "t|ail"]:
            self.assertEqual(len(self.on("rename", marked, newName="Zed")["changes"]), 1)
        reply = self.client.call("textDocument/rename", position=place(self.MOD, "C|hief"),
                                 textDocument=self.client.document("mod.yaml"), newName="Boss")
        self.assertIn("base", reply["error"]["message"])

    def on(self, feature, marked, **more):
        return self.client.at(feature, "mod.yaml", place(self.MOD, marked), **more)

    def test_over_sources_it_leads_into_the_base_and_follows_it(self):
        self.start_over("prefab.project")
        for marked in ["O|rc:", "{tou|ghness", "{a|rm", "C|hief"]:
            self.assertEqual(self.on("definition", marked)["uri"], uri_of(self.root / ORCS))
        self.assertEqual(len(self.on("references", "O|rc:")), 3)
        self.save(ORCS, FILES[ORCS].replace("Chief", "Boss"))
        self.assertEqual(len(self.client.problems("mod.yaml")), 1)

    def test_over_a_bundle_it_names_no_file_that_is_not_there(self):
        subprocess.run([PREFABC, "compile", "--keep-sources", "-o", "game.pfb"], cwd=self.root,
                       check=True)
        self.start_over("game.pfb")
        self.assertIsNone(self.on("definition", "C|hief"))
        self.assertEqual(len(self.on("references", "O|rc:", context={"includeDeclaration": True})),
                         1)
        self.assertEqual([one["name"] for one in self.client.ask("workspace/symbol", query="")],
                         ["Cub", "Pup"])


class Protocol(InProject):
    def code(self, method, **params):
        return self.client.call(method, **params)["error"]["code"]

    def test_lifecycle(self):
        self.assertEqual(self.code("workspace/symbol", query=""), -32002)
        self.client.open(NEW, "[")
        self.client.start()
        self.assertEqual(self.client.problems(), [])
        self.assertEqual(self.code("initialize"), -32600)
        self.assertIsNone(self.client.ask("shutdown"))
        self.assertEqual(self.code("workspace/symbol", query=""), -32600)
        self.client.notify("exit")
        self.assertEqual(self.client.process.wait(PATIENCE), 0)

    def test_exit_without_shutdown_fails(self):
        self.client.start()
        self.client.notify("exit")
        self.assertEqual(self.client.process.wait(PATIENCE), 1)

    def test_the_end_of_the_input_ends_it(self):
        self.client.start()
        self.client.write(b"Content-Length: 100\r\n\r\n{")
        self.assertEqual(self.client.close(), 1)

    def test_bad_messages_get_errors_and_it_goes_on(self):
        self.client.start()
        self.client.notify("$/noSuchNotice")
        self.assertEqual(self.code("$/noSuchRequest"), -32601)
        self.assertEqual(self.code("textDocument/hover"), -32602)
        self.assertEqual(self.code("textDocument/hover", textDocument=self.client.document(ORCS),
                                   position={"line": -1, "character": 0}), -32602)
        for body, code in [(b"{", -32700), (b'"\xff"', -32700), (b"[]", -32600),
                           (b'{"id": 1}', -32600), (b'{"id": {}, "method": "x"}', -32600),
                           (b"[" * 100000 + b"]" * 100000, -32600)]:
            self.client.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
            self.assertEqual(self.client.reply()["error"]["code"], code, body[:30])
        self.client.write(b"Content-Length: many\r\n\r\n{}")
        self.assertEqual(self.client.reply()["error"]["code"], -32700)
        self.assertEqual(self.client.problems(), [])
        self.client.write(b"Content-Length: 99999999999\r\n\r\n")
        self.assertIn("at most", self.client.reply()["error"]["message"])

    def test_a_request_that_is_cancelled_while_it_waits_is_not_worked_out(self):
        self.save(NEW, "prefabs:\n" + "".join(f"  P{n}: {{extends: Orc}}\n" for n in range(20000)))
        self.client.start()
        request = {"method": "workspace/symbol", "params": {"query": "~"}}
        self.client.write(framed({"id": "slow", **request}) + framed({"id": "late", **request}) +
                          framed({"method": "$/cancelRequest", "params": {"id": "late"}}))
        self.assertEqual(self.client.reply()["result"], [])
        self.assertEqual(self.client.reply()["error"]["code"], -32800)

    def test_positions_are_counted_in_the_units_agreed_on(self):
        head = 'prefabs: {A: {doc: "😀é", extends: '
        for offered, units in [([], 16), (["x", "utf-8"], 8), (["utf-32", "utf-16"], 32)]:
            client = Client(PREFABC, self.root)
            self.addCleanup(client.close)
            agreed = client.start({"general": {"positionEncodings": offered}})
            self.assertEqual(agreed["positionEncoding"], f"utf-{units}")
            column = len(head.encode("utf-8" if units == 8 else f"utf-{units}-le")) * 8 // units
            client.open(NEW, "#\r\n#\r" + head + "Ork}}\r\n")
            [problem] = client.problems()
            self.assertEqual(problem["range"], {"start": {"line": 2, "character": column},
                                                "end": {"line": 2, "character": column + 3}})
            client.write(client.change(NEW, "Orc", range=problem["range"]))
            self.assertEqual(client.problems(), [])

    def test_a_rename_reaches_the_layers_of_the_project(self):
        root = self.client.root
        (root / "level.yaml").write_text("prefabs: {Camp: {extends: Chief}}\n")
        (root / "prefab.project").write_text("sources: [schemas, prefabs]\nlayers: [level.yaml]\n")
        self.client.start()
        changes = self.on("rename", "|Chief", newName="Boss")["changes"]
        self.assertEqual(edited((root / "level.yaml").read_text(),
                                changes[uri_of(root / "level.yaml")]),
                         "prefabs: {Camp: {extends: Boss}}\n")

    def warnings_of_rename(self, client, name, where):
        client.notices.clear()
        self.assertTrue(client.at("rename", name, where, newName="Den")["changes"])
        return [one["params"]["message"] for one in client.notices
                if one["method"] == "window/showMessage"]

    def test_a_rename_in_a_layer_warns_of_those_above(self):
        self.save("level/camp.yaml", CAMP)
        self.save("level/prefab.project", "sources: [.]\nbases: [../prefab.project]\n")
        self.save("night/ruin.yaml", "prefabs: {Ruin: {extends: Camp}}\n")
        self.save("night/prefab.project", "sources: [.]\nbases: [../level/prefab.project]\n")
        self.save("prefab.project", "sources: [schemas, prefabs]\nlayers: [level, night]\n")
        client, camp = Client(PREFABC, self.root / "level"), place(CAMP, "extends: C|amp")
        self.addCleanup(client.close)
        client.start()
        self.assertEqual(self.warnings_of_rename(client, "camp.yaml", camp),
                         ["the layer 'night' is left out, though it builds on this one"])
        self.client.start()
        self.assertEqual(self.warnings_of_rename(self.client, "level/camp.yaml", camp), [])

    def test_a_rename_warns_of_the_uses_that_it_leaves(self):
        self.save("level/camp.yaml", CAMP)
        self.save(NEW, "prefabs: {Never: {if: false, extends: Chief}}\n")
        self.client.start()
        [message] = self.warnings_of_rename(self.client, ORCS, place(FILES[ORCS], "|Chief"))
        self.assertRegex(message, r"camp.yaml' is left out.*\nthis 'Chief' stays as it is")

    def start_with_layers(self):
        self.save("level/camp.yaml", CAMP)
        self.save("mod.yaml", "patches: {prefabs: {Chief: {with: {level: 9}}}}\n")
        self.save("prefab.project", "sources: [schemas, prefabs]\nlayers: [level, mod.yaml]\n")
        self.client.start()

    def test_a_layer_has_every_feature(self):
        self.start_with_layers()
        client, name = self.client, "level/camp.yaml"
        client.open(name, CAMP.replace("Chief", "Cheif"))
        [problem] = client.problems()
        [fix] = client.ask("textDocument/codeAction", textDocument=client.document(name),
                           range=problem["range"], context={})
        self.assertIn("Chief", fix["title"])
        client.write(client.change(name, CAMP))
        self.assertEqual(client.problems(), [])
        chief, camp = place(CAMP, "C|hief"), place(CAMP, "extends: C|amp")
        self.assertEqual(client.at("definition", name, chief)["uri"], uri_of(self.root / ORCS))
        self.assertIn("Camp", client.at("hover", name, camp)["contents"]["value"])
        self.assertIn("Camp", [one["label"] for one in client.at("completion", name, camp)])
        [edits] = client.at("rename", name, camp, newName="Den")["changes"].values()
        self.assertIn("extends: Den", edited(CAMP, edits))
        for found in (client.at("references", name, chief), self.on("references", "|Chief")):
            self.assertEqual([one["uri"] for one in found],
                             [uri_of(self.root / name), uri_of(self.root / "mod.yaml")])

    def test_an_edit_that_breaks_a_closed_layer_shows_there(self):
        def wait_for(count):
            while len(self.client.diagnostics.get(uri_of(self.root / "mod.yaml"), [])) != count:
                self.client.receive()
        self.start_with_layers()
        self.client.open(ORCS, FILES[ORCS].replace("Chief", "Boss"))
        wait_for(1)
        self.save("mod.yaml", "patches: {prefabs: {Boss: {with: {level: 9}}}}\n")
        wait_for(0)

    def test_a_rename_keeps_crlf(self):
        text = FILES[ORCS].replace("\n", "\r\n")
        self.client.start()
        self.client.open(ORCS, text)
        [edits] = self.on("rename", "|Chief", newName="Boss")["changes"].values()
        self.assertIn("Boss", edited(text, edits))
        self.assertNotRegex(edited(text, edits), "[^\r]\n|\r[^\n]")

    def test_a_plain_client_gets_nothing_that_it_cannot_show(self):
        abilities = self.client.start({})
        self.assertIs(abilities["renameProvider"], True)
        self.assertIs(abilities["codeActionProvider"], False)
        self.assertEqual(self.on("hover", "{Hea|lth: {max: 7")["contents"]["kind"], "plaintext")
        symbols = self.client.ask("textDocument/documentSymbol",
                                  textDocument=self.client.document(ORCS))
        self.assertTrue(all("location" in one for one in symbols))
        self.client.open(NEW, "prefabs: {Chief: }")
        [problem] = self.client.problems()
        self.assertNotIn("relatedInformation", problem)
        self.assertIn("note: ", problem["message"])

    def test_a_folder_with_no_project_is_quiet_until_it_has_one(self):
        self.client.root = self.root / "assets"
        (self.root / "prefab.project").unlink()
        self.client.start()
        self.client.open("data/a.yaml", "prefabs: {A: {extends: B}}")
        self.client.problems()
        self.assertEqual(self.client.notices, [])
        self.save("assets/data/a.yaml", "")
        self.save("assets/prefab.project", "sources: [data]\n")
        self.assertEqual(len(self.client.problems("data/a.yaml")), 1)

    @unittest.skipIf(shutil.which("nvim") is None, "needs neovim")
    @unittest.skipIf(IS_UNDER_WINE, "this machine's neovim knows no drive letters")
    def test_neovim(self):
        self.save("prefabs/cub.yaml", "prefabs:\n  Cub:\n    extends: Ork\n")
        home = {f"XDG_{kind}_HOME": str(self.root / ".home")
                for kind in ["CONFIG", "DATA", "STATE", "CACHE"]}
        path = f"{Path(PREFABC).parent}{os.pathsep}{os.environ['PATH']}"
        subprocess.run(["nvim", "--headless", "-n", "-i", "NONE", "-u", HERE / "neovim/init.lua",
                        "prefabs/cub.yaml", "-S", HERE / "neovim/drive.lua"],
                       cwd=self.root, env={**os.environ, **home, "PATH": path},
                       stdin=subprocess.DEVNULL, check=True, timeout=PATIENCE)
        seen = json.loads((self.root / "seen.json").read_text())
        self.assertIn("'Ork'", seen["diagnostic"])
        self.assertIn("Orc", seen["completions"])
        self.assertEqual(seen["definition"], ["orcs.yaml", 4])
        self.assertIn("extends: Brute", (self.root / "prefabs/cub.yaml").read_text())
        self.assertIn("spawns: Brute", (self.root / ORCS).read_text())


if __name__ == "__main__":
    PREFABC = str(Path(sys.argv.pop(1)).resolve())
    unittest.main()
