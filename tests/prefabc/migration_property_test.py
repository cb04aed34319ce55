"""Changes a schema at random, and holds `migrate` to a fresh compile and to the effect in `diff`.

usage: migration_property_test.py PREFABC
"""
import copy
import json
import sys
import tempfile
import unittest
from collections import Counter
from pathlib import Path
from random import Random

from projects import run

NUMBERS = ["u8", "i8", "i16", "u32", "i64", "f32", "f64"]


def field(random, structs):
    item = random.choice([*NUMBERS, *structs * 2, "Mood", "Bits", "string", "vec2"])
    return random.choice([{"type": item}, {"type": item}, {"type": f"list<{item}>"},
                          {"type": f"map<{item}>"}, {"type": f"list<{item}>", "capacity": 3}])


def schema(random):
    def struct(*inner):
        count = random.randint(1, 4)
        return {"fields": {f"f{n}": field(random, list(inner)) for n in range(count)}}
    return {"enums": {"Mood": {"values": ["a", "b", "c"]}},
            "flags": {"Bits": {"values": ["p", "q", "r"]}},
            "structs": {"Inner": struct(), "Outer": struct("Inner")},
            "unions": {"Either": {"cases": {"x": "Inner", "y": None, "z": "Outer"}}},
            "components": {"Body": struct("Outer", "Either"), "Mind": struct("Inner", "Either")},
            "events": {"Cry": struct("Inner")}}


def definitions(types):
    return {name: body for section in types.values() for name, body in section.items()}


def value(random, types, name, dropped):
    """The same for the same seed, but for the fields in `dropped`."""
    if name.endswith(">"):
        inner = name[name.index("<") + 1:-1]
        items = [value(random, types, inner, dropped) for _ in range(random.randrange(4))]
        return items if name.startswith("list") else dict(zip("klm", items))
    body = definitions(types).get(name, {})
    if "fields" in body:
        values = {key: value(random, types, one["type"], dropped)
                  for key, one in body["fields"].items()}
        return {key: one for key, one in values.items() if (name, key) not in dropped}
    if "cases" in body:
        case, payload = random.choice(list(body["cases"].items()))
        return {case: payload and value(random, types, payload, dropped)}
    return {"Mood": random.choice("abc"), "Bits": random.sample("pqr", 2), "string": "text",
            "vec2": [1, 2]}.get(name, random.choice([0, 1, 2, 5, 100, 127, 200 * (name != "i8")]))


def prefabs(seed, types, dropped=()):
    random = Random(seed)

    def make(name):
        return value(random, types, name, dropped)
    unit = {"params": {"n": {"type": "i16", "default": 7}}, "events": [{"Cry": make("Cry")}],
            "components": {"Body": make("Body"), "Power": {"level": "$n", "boss": "pet"}},
            "children": {"pet": {"components": {"Mind": make("Mind")}}}}
    return {"prefabs": {"Unit": unit, "Camp": {
        "params": {"m": "i16"},
        "children": {"a": {"extends": "Unit", "with": {"n": "$m"}},
                     "b": {"extends": "Unit", "with": {"n": 9},
                           "components": {"Mind": make("Mind")}}}}}}


def shuffled(random, items):
    return random.sample(list(items), len(items))


def change(random, types, dropped, number):
    name, body = random.choice([(name, body) for section in types.values()
                                for name, body in section.items() if name != "Power"])
    kind = random.choice(["rename", "order", "add", "drop", "type", "type", "limit", "own name"])
    if kind == "own name" and "was" not in body:
        text = json.dumps(types).replace(name, f"New{name}")
        types.update(json.loads(text))
        definitions(types)[f"New{name}"]["was"] = [name]
    elif "fields" in body:
        fields = body["fields"]
        key = random.choice(sorted(fields))
        one = fields[key]
        if kind == "rename":
            one.setdefault("was", []).append(key)
            fields[f"g{number}"] = fields.pop(key)
        elif kind == "order":
            body["fields"] = {key: fields[key] for key in shuffled(random, fields)}
        elif kind == "add":
            fields[f"h{number}"] = random.choice([{"type": "f64", "default": 2.5},
                                                  {"type": "list<u8>", "default": [4]}])
        elif kind == "drop" and len(fields) > 1:
            dropped.add((body.get("was", [name])[0], fields.pop(key).get("was", [key])[0]))
        elif kind == "limit" and "capacity" in one:
            one["capacity"] = random.choice([1, 5])
        elif "default" not in one:
            for old in [old for old in NUMBERS if old in one["type"]]:
                if kind == "type":
                    one["type"] = one["type"].replace(old, random.choice(NUMBERS))
                else:
                    one["max"] = 100
    elif "values" in body:
        values = body["values"]
        if kind == "rename" and "renamed" not in body:
            body["renamed"] = {values[0]: f"v{number}"}
            values[0] = f"v{number}"
        elif kind == "drop" and "renamed" not in body and len(values) > 1:
            values.pop()
        else:
            values.insert(random.choice([0, len(values)]), f"w{number}")
    else:
        body["cases"] = dict(shuffled(random, body["cases"].items()))


class MigrationProperty(unittest.TestCase):
    def migrate(self, folder, seed):
        def prefabc(*arguments, statuses=(0,)):
            return run(PREFABC, *arguments, cwd=folder, statuses=statuses)
        random, dropped = Random(seed), set()
        old = schema(random)
        old["components"]["Power"] = {"fields": {"level": {"type": "i16"},
                                                 "boss": {"type": "entity"}}}
        new = copy.deepcopy(old)
        for number in range(random.randint(1, 4)):
            change(random, new, dropped, number)
        if seed % 3 == 0:
            new["components"]["Power"]["fields"] = {"pad": {"type": "f64"},
                                                    **old["components"]["Power"]["fields"]}
        for name, data in {"old": old, "new": new, "before": prefabs(seed, old),
                           "after": prefabs(seed, old, dropped)}.items():
            (folder / f"{name}.yaml").write_text(json.dumps(data))
        prefabc("compile", "old.yaml", "before.yaml", "-o", "old.pfb", *["--no-flatten"][:seed % 2])
        fresh = prefabc("compile", "new.yaml", "after.yaml", "-o", "fresh.pfb", statuses=(0, 1))
        migration = prefabc("migrate", "old.pfb", "new.yaml", "-o", "new.pfb", statuses=(0, 1))
        self.assertEqual(migration.returncode, fresh.returncode, migration.stderr + fresh.stderr)
        effects = {one["effect"] for one in json.loads(
            prefabc("diff", "old.yaml", "new.yaml", "--format", "json").stdout)["types"]}
        if migration.returncode != 0:
            self.assertIn("may_fail", effects)
            self.assertRegex(migration.stderr, r"'(Unit|Camp)'.*(Body|Mind|Cry)\.[fg]\d")
            self.assertFalse((folder / "new.pfb").exists())
            return "refused"
        if effects <= {"none"}:
            self.assertIn("already", migration.stdout)
        self.assertEqual(*(prefabc("dump", bundle, "--json", "--set", "m=3").stdout
                           for bundle in ("new.pfb", "fresh.pfb")))
        return "fits" if "already" in migration.stdout else "converted"

    def test_it_gives_what_a_fresh_compile_does(self):
        outcomes = Counter()
        for seed in range(80):
            with self.subTest(seed=seed), tempfile.TemporaryDirectory() as folder:
                outcomes[self.migrate(Path(folder), seed)] += 1
        self.assertEqual(len(outcomes), 3, outcomes)
        self.assertGreater(outcomes["converted"], 40)

    def test_formulas_and_draws_go_on_giving_the_same_values(self):
        text = """\
components: {Power: {fields: {%s}}}
prefabs:
  Imp:
    params: {m: {type: i32, default: 1}}
    components: {Power: {level: $m * 7 + 1, luck: {$random: [0, 100]}}}
  Pack:
    params: {m: {type: i32, default: 1}}
    children: {a: {extends: Imp, with: {m: $m + 1}}, b: {extends: Imp}}
"""
        for flatten in [[], ["--no-flatten"]]:
            with tempfile.TemporaryDirectory() as name:
                folder = Path(name)
                (folder / "old.yaml").write_text(text % "level: i16, luck: i32")
                (folder / "new.yaml").write_text(text % "pad: f64, luck: i64, level: i32")
                run(PREFABC, "compile", "old.yaml", "-o", "old.pfb", *flatten, cwd=folder)
                run(PREFABC, "compile", "new.yaml", "-o", "fresh.pfb", cwd=folder)
                run(PREFABC, "migrate", "old.pfb", "new.yaml", "-o", "new.pfb", cwd=folder)
                self.assertEqual(*(
                    run(PREFABC, "dump", bundle, "--set", "m=3", "--seed", "5", cwd=folder).stdout
                    for bundle in ("new.pfb", "fresh.pfb")))


if __name__ == "__main__":
    PREFABC = Path(sys.argv.pop(1)).resolve()
    unittest.main()
