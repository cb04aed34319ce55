"""Holds the output of `prefabc json-schema` to a real validator.

usage: json_schema_test.py PREFABC
"""
import json
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import jsonschema
import yaml

ROOT = Path(__file__).resolve().parents[2]
CASES = ROOT / "tests/conformance/cases"
AWKWARD = """
enums: {Switch: [off, on, 'null']}
components: {Lamp: {doc: Gives light., fields: {on: bool, mode: {type: Switch, doc: How.}}}}
prefabs: {'1': {}, 'no': {}, Base: {abstract: true, was: [Root]}}
"""


class Core12(yaml.SafeLoader):
    """Types plain scalars by the core schema of YAML 1.2."""
    yaml_implicit_resolvers = {}


SCALARS = {"null": "null|Null|NULL|~|", "bool": "true|True|TRUE|false|False|FALSE",
           "int": "[-+]?[0-9]+|0x[0-9a-fA-F]+", "merge": "<<",
           "float": r"[-+]?((\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?|\.inf)"}
for tag, pattern in SCALARS.items():
    Core12.add_implicit_resolver(f"tag:yaml.org,2002:{tag}", re.compile(f"^({pattern})$"), None)
Core12.add_constructor("tag:yaml.org,2002:int",
                       lambda _, node: int(node.value, 16 if "x" in node.value else 10))


def schema_of(*paths):
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder) / "prefab.schema.json"
        subprocess.run([PREFABC, "json-schema", *paths, "-o", output], check=True,
                       capture_output=True)
        return json.loads(output.read_text("utf-8"))


def complaints(schema, text):
    """For each kind of loader, what the validator says of the text."""
    validator = jsonschema.Draft7Validator(schema)
    return [[f"{list(error.absolute_path)}: {error.message[:200]}"
             for document in yaml.load_all(text, loader)
             for error in validator.iter_errors(document)] for loader in (yaml.SafeLoader, Core12)]


def parts_an_editor_reads(schema):
    """Every map in it, but for those under a `not`, which yield no completion and no message."""
    if isinstance(schema, dict):
        yield schema
        schema = [value for key, value in schema.items() if key != "not"]
    for part in schema if isinstance(schema, list) else []:
        yield from parts_an_editor_reads(part)


class JsonSchema(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        with tempfile.TemporaryDirectory() as folder:
            (Path(folder) / "awkward.yaml").write_text(AWKWARD)
            cls.schema = schema_of(CASES / "schema.yaml", folder)

    def test_it_is_a_valid_schema(self):
        jsonschema.Draft7Validator.check_schema(self.schema)

    def test_it_accepts_the_sample_project_and_rejects_a_misspelt_field_in_it(self):
        schema = schema_of(ROOT / "schemas", ROOT / "prefabs")
        for path in [*ROOT.glob("schemas/*.yaml"), *ROOT.glob("prefabs/*.yaml")]:
            self.assertEqual(complaints(schema, path.read_text("utf-8")), [[], []], path)
        misspelt = (ROOT / "prefabs/ships.yaml").read_text("utf-8").replace("current:", "curent:")
        self.assertIn("curent", complaints(schema, misspelt)[0][0])

    def test_it_accepts_every_valid_case(self):
        paths = list(CASES.glob("valid/*.yaml"))
        self.assertTrue(paths)
        for path in paths:
            with self.subTest(path.name):
                schema = schema_of(CASES / "schema.yaml", path)
                self.assertEqual(complaints(schema, path.read_text("utf-8")), [[], []])

    def test_it_accepts_scalars_however_a_loader_types_them(self):
        for components in ["Numbers: {ratio: 1e-05, wide: 90 deg, small: 010, signed: 1_000}",
                           "Numbers: {ratio: -.inf, wide: 1.5f, small: 1e2, id: '0xff'}",
                           "Sprite: {state: off}", "Sprite: {state: 2024-01-02, image: 1.10}",
                           "Lamp: {on: oFF, mode: off}", "Lamp: {mode: 'null'}", "Lamp: {mode: ON}",
                           "Weapon: {projectile: 1}", "Weapon: {projectile: no, damage: $damage}",
                           "Transform: {position: '1, 2, 3', scale: {y: 2}}", "HitPoints: {hp: 1}"]:
            text = f"prefabs: {{A: {{extends: Root, components: {{{components}}}}}}}"
            self.assertEqual(complaints(self.schema, text), [[], []], components)

    def test_it_accepts_templating(self):
        for body in ["for: {i: 3, s: [a]}, if: $i != 0, extends: Tier$(i), abstract: not $a",
                     "components: {'$(row.kind)': {}, Health: $stats, Loot: {prices: null}}",
                     "components: {Health: {max: base * 2, current: {$random: [1, $most]}}}",
                     "components: {Transform: {scale: {$random: [1, [2, 2, 2]]}, position: -base}}",
                     "components: {Team: {faction: {$pick: {pirate: 2, player: $odds}}}}",
                     "components: {Sprite: {image: {$pick: $all}, tint: {$pick: ['#fff']}}}",
                     "components: {Collider: {body: {$pick: [static]}, hits: [$row.layer]}}",
                     "components: {Loot: {drops: {edit: {0: {count: 1 + 1}}, append: $more}}}",
                     "children: {a: {was: b, components: {Squad: {links: {edit: {1: {}}}}}}}"]:
            text = f"{{constants: {{t: {{$csv: t.csv}}}}, prefabs: {{A: {{{body}}}}}}}"
            self.assertEqual(complaints(self.schema, text), [[], []], body)

    def test_it_rejects_misspelt_names_and_bad_values(self):
        for body in ["extends: Bass", "component: {}", "components: {Helth: {}}",
                     "components: {Lamp: {mod: on}}", "components: {Team: {faction: pirat}}",
                     "components: {Collider: {hits: {append: [wal]}}}",
                     "components: {Collider: {shape: {circle: {radus: 1}}}}",
                     "components: {Loot: {drops: [{cont: 1}]}}",
                     "components: {Weapon: {projectile: Base}}",
                     "components: {Health: {current: -1}}", "components: {Health: {max: many}}",
                     "components: {Numbers: {small: 256}}", "components: {Sprite: {tint: red}}",
                     "components: {Transform: {position: [1, 2]}}", "events: [PlaySond]",
                     "components: {Health: {max: {$random: [1]}}}", "for: 3",
                     "components: {Health: {max: 120%}}", "components: {Health: {max: 1-5}}",
                     "components: {Team: {faction: {$pick: [pirat]}}}",
                     "remove: {components: [Enemey]}", "children: {a: {abstract: true}}",
                     "override: {a: {components: {Health: {maks: 1}}}}", "params: {n: int}"]:
            self.assertTrue(all(complaints(self.schema, f"prefabs: {{A: {{{body}}}}}")), body)

    def test_it_documents_components_and_fields(self):
        lamp = self.schema["definitions"]["Lamp"]
        self.assertEqual(lamp["description"], "Gives light.")
        self.assertEqual(lamp["properties"]["mode"]["description"], "How.\n\nSwitch, default off")

    def test_no_complaint_quotes_a_pattern_or_a_long_list_of_names(self):
        with tempfile.TemporaryDirectory() as folder:
            (Path(folder) / "many.yaml").write_text(
                "prefabs:\n" + "".join(f"  Prefab{n}: {{}}\n" for n in range(100)))
            schema = schema_of(CASES / "schema.yaml", folder)
        parts = list(parts_an_editor_reads(schema))
        patterns = [part for part in parts if "pattern" in part]
        long_lists = [part for part in parts if len(part.get("enum", [])) > 12]
        self.assertTrue(patterns and long_lists)
        self.assertEqual([part for part in patterns if "patternErrorMessage" not in part], [])
        self.assertEqual([part for part in long_lists if "errorMessage" not in part], [])
        misspelt = yaml.safe_load("prefabs: {A: {extends: Prefb1}}")
        error, = jsonschema.Draft7Validator(schema).iter_errors(misspelt)
        self.assertLess(len(error.message), 100)

    def test_old_names_are_not_offered(self):
        offered = {name for part in parts_an_editor_reads(self.schema)
                   for name in [*part.get("enum", []), *part.get("properties", {})]}
        self.assertLessEqual({"Base", "Health", "current"}, offered)
        self.assertEqual({"Root", "HitPoints", "hp"} & offered, set())

    def test_the_schemas_alone_accept_any_prefab_name(self):
        with tempfile.TemporaryDirectory() as folder:
            (Path(folder) / "a.yaml").write_text(
                "components: {Gun: {fields: {fires: {type: prefab, default: Bolt}}}}")
            text = "prefabs: {A: {extends: B, components: {Gun: {fires: C}}}}"
            self.assertEqual(complaints(schema_of(folder), text), [[], []])


if __name__ == "__main__":
    PREFABC = Path(sys.argv.pop(1)).resolve()
    unittest.main()
