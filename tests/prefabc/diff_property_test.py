"""Applies the diff of random edits to the old side's dump, which must give the new side's.

usage: diff_property_test.py PREFABC
"""
import json
import sys
import tempfile
import unittest
from pathlib import Path
from random import Random

from projects import SCHEMA, edited, project, run


def components_by_path(prefab):
    return {entity["path"]: entity["components"] for entity in prefab["entities"]}


def lies_in(path, top):
    return path == top or path.startswith(top + "/")


def apply(test, entities, change, original):
    path, kind = change["path"], change["kind"]
    if "component" in change:
        *steps, last = [change["component"], *change.get("field", [])]
        holder = entities[path]
        for step in steps:
            holder = holder[step]
        if "old" in change:
            test.assertEqual(holder[last], change["old"])
        if kind == "removed":
            del holder[last]
        else:
            holder[last] = change["new"] if "field" in change else change["values"]
    elif kind == "removed":
        for gone in [other for other in entities if lies_in(other, path)]:
            del entities[gone]
    elif kind == "added":
        added = components_by_path(change["values"])
        entities.update(json.loads(json.dumps(added)))
        if "resembles" in change:
            expect_same_from_resemblance(test, change, added, original)


def expect_same_from_resemblance(test, change, added, original):
    old, new = change["resembles"], change["path"]
    text = json.dumps({path: value for path, value in original.items() if lies_in(path, old)})
    moved = json.loads(text.replace(f'"{old}"', f'"{new}"').replace(f'"{old}/', f'"{new}/'))
    for inner in change["changes"]:
        if "section" not in inner:
            inner.pop("old", None)  # A reference to the child has its old path there.
            apply(test, moved, inner, original)
    test.assertEqual(moved, added)
    test.resemblances += 1


class DiffProperty(unittest.TestCase):
    resemblances = 0

    def expect_all_found(self, old, new, changes):
        entities = components_by_path(json.loads(json.dumps(old)))
        for change in changes:
            if "section" not in change:
                apply(self, entities, change, components_by_path(old))
        self.assertEqual(entities, components_by_path(new))
        kept = components_by_path(old).keys() & entities.keys()
        orders = [[path for path in components_by_path(side) if path in kept]
                  for side in (old, new)]
        self.assertEqual(orders[0] != orders[1],
                         any(c["kind"] == "moved" and "section" not in c for c in changes))
        for path in kept:
            events = [[e for e in side["events"] if e["source"] == path] for side in (old, new)]
            told = any(c.get("section") == "events" and c["path"] == path for c in changes)
            self.assertEqual(events[0] != events[1], told)

    def test_it_has_every_difference_between_the_dumps_and_no_other(self):
        for seed in range(60):
            with self.subTest(seed=seed), tempfile.TemporaryDirectory() as folder:
                random = Random(seed)
                before = project(random)
                dumps = []
                for name, document in (("old", before), ("new", edited(random, before, 6))):
                    (Path(folder) / f"{name}.yaml").write_text(json.dumps(document, indent=1))
                    run(PREFABC, "compile", SCHEMA, f"{name}.yaml", "-o", f"{name}.pfb", cwd=folder)
                    dump = run(PREFABC, "dump", f"{name}.pfb", "--json", cwd=folder).stdout
                    dumps.append(json.loads(dump)["prefabs"])
                old, new = dumps
                sides = ["old.yaml", "new.pfb" if seed % 4 == 0 else "new.yaml", "-I", SCHEMA]
                status = (int(old != new),)
                diff = run(PREFABC, "diff", *sides, "--format", "json", cwd=folder, statuses=status)
                text = run(PREFABC, "diff", *sides, "--all", cwd=folder, statuses=status).stdout
                for name in old.keys() | new.keys():
                    changes = [c for c in json.loads(diff.stdout)["changes"] if c["prefab"] == name]
                    self.assertTrue(name in text or not changes)
                    if name not in new:
                        self.assertEqual([c["kind"] for c in changes], ["removed"])
                    elif name not in old:
                        self.assertEqual([c["values"] for c in changes], [new[name]])
                    else:
                        self.expect_all_found(old[name], new[name], changes)
        self.assertGreater(self.resemblances, 5)


if __name__ == "__main__":
    PREFABC = Path(sys.argv.pop(1)).resolve()
    unittest.main()
