"""docs/file-format.md is enough to read every stored file.

The modules beside this one were written from the manual alone, and share nothing with the library.
If they need a rule that the page lacks, add it to the page first.
"""

import json
import struct
import unittest
from pathlib import Path

from bundle import Bundle, stack
from container import Refused
from dump import Dump, dump_save
from formulas import check
from layout import Layout
from metadata import Constraint, OldNames, Part
from saves import Save
from spawn import spawn

COMPAT = Path(__file__).resolve().parent.parent
V2 = COMPAT / "v2"
GAMES = ["game_flat_plain.pfb", "game_flat_zstd.pfb", "game_calls_plain.pfb", "game_calls_zstd.pfb"]


def load(name):
    return Bundle((V2 / name).read_bytes())


def dump(bundle, name, seed=0, **given):
    prefab = bundle.prefab(name)
    arguments = {index: given[parameter.name]
                 for index, parameter in enumerate(prefab.signature.parameters)
                 if parameter.name in given}
    return Dump(bundle, spawn(bundle, prefab, seed, arguments)).json()


def exact(text):
    """Text in which 2 is 2.0, while the order of keys and the sign of a zero count."""
    return json.dumps(json.loads(text, parse_int=float), indent=1).splitlines()


class Reading(unittest.TestCase):
    def assert_dumps(self, prefabs, path):
        self.assertEqual(exact(json.dumps({"prefabs": prefabs})), exact(path.read_bytes()))

    def stored(self, pattern):
        paths = sorted(COMPAT.glob(f"v[0-9]*/{pattern}"))
        self.assertTrue(paths)
        return paths


class Bundles(Reading):
    def test_each_gives_the_values_of_its_dump(self):
        for path in self.stored("*.pfb"):
            with self.subTest(str(path)):
                bundle = Bundle(path.read_bytes())
                self.assert_dumps({name: dump(bundle, name) for name in bundle.metadata.prefabs},
                                  path.with_suffix(".json"))

    def test_a_seed_and_arguments_give_the_same_bits(self):
        given = {"x": struct.pack("<d", 4), "n": struct.pack("<i", 5), "lit": b"\0",
                 "mood": struct.pack("<h", -3), "level": struct.pack("<i", 9),
                 "danger": struct.pack("<i", 7)}
        for game in GAMES:
            with self.subTest(game):
                bundle = load(game)
                self.assert_dumps({name: dump(bundle, name, 3, **given)
                                   for name in ("Abacus", "Goblin", "Grove", "Tree")},
                                  V2 / "game_with_arguments.json")

    def test_a_spawn_fails_on_a_range_or_a_result_that_does_not_fit(self):
        bundle = load("game_flat_plain.pfb")
        for level, rule in ((0, "range of .*level"), (254, "256 does not fit u8")):
            with self.assertRaisesRegex(Refused, rule):
                dump(bundle, "Goblin", level=struct.pack("<i", level))
        with self.assertRaisesRegex(Refused, "a formula fails"):
            dump(bundle, "Abacus", x=struct.pack("<d", -1))

    def test_the_bounds_of_an_f32_are_rounded_to_one(self):
        at_most = Constraint(Part(0, 0, "f32"), (None, 0.1), "it")
        check(at_most, Layout({}), struct.pack("<f", 0.1))
        with self.assertRaises(Refused):
            check(at_most, Layout({}), struct.pack("<f", 0.10000001))

    def test_old_names_are_those_of_the_sources(self):
        for game in GAMES:
            bundle = load(game)
            self.assertEqual(bundle.prefab("Goblin").signature.old_names,
                             OldNames(["Imp", "Kobold"], [("rank", "level")], [("claw", 1)]))
            grove = bundle.prefab("Grove")
            paths = Dump(bundle, spawn(bundle, grove)).paths
            self.assertEqual(
                [(old, paths[entity]) for old, entity in grove.signature.old_names.entities],
                [("claw", f"/{goblin}/hand") for goblin in ("chief", "guard", "scout", "stray")])

    def test_a_changed_a_missing_or_a_surplus_byte_is_refused(self):
        data = (V2 / "mod.pfb").read_bytes()
        for at in (24, 40, 100, len(data) - 1):
            with self.assertRaisesRegex(Refused, "checksum"):
                Bundle(data[:at] + bytes([data[at] ^ 8]) + data[at + 1:])
        for damaged in (data[:-1], data + b"\0"):
            with self.assertRaises(Refused):
                Bundle(damaged)


class Layers(Reading):
    def test_a_stack_hides_and_removes_prefabs(self):
        bundles = [load(f"{name}.pfb") for name in ("game_flat_zstd", "level", "mod", "tweak")]
        self.assert_dumps({name: dump(bundle, name) for name, bundle in stack(bundles).items()},
                          V2 / "stack.json")

    def test_a_layer_fits_only_its_bases(self):
        for names in (["level"], ["game_calls_zstd", "mod"], ["game_flat_zstd", "tweak"],
                      ["game_flat_zstd", "mod", "mod"]):
            with self.assertRaisesRegex(Refused, "stale"):
                stack([load(f"{name}.pfb") for name in names])
        with self.assertRaisesRegex(Refused, "another bundle has"):
            stack([load("game_flat_zstd.pfb"), load("game_flat_plain.pfb")])

    def test_kept_sources_are_the_files_that_were_compiled(self):
        for name, folder in (("game_flat_plain.pfb", V2 / "game"),
                             ("game_flat_zstd.pfb", V2 / "game"), ("mod.pfb", V2 / "mod")):
            files = sorted([*folder.rglob("*.yaml"), *folder.rglob("*.csv")])
            self.assertEqual(load(name).sources,
                             [(path.relative_to(folder).as_posix(), int(path.suffix == ".csv"),
                               path.read_bytes()) for path in files])


class Saves(Reading):
    def test_each_gives_the_values_of_its_dump(self):
        for path in self.stored("*.sav"):
            with self.subTest(str(path)):
                self.assert_dumps({"World": dump_save(Bundle(path.read_bytes()))},
                                  path.with_suffix(".json"))

    def test_the_tables_hold_what_a_dump_leaves_out(self):
        for name in ("world_plain.sav", "world_zstd.sav"):
            save = Save(load(name))
            self.assertEqual((save.next_seed, save.first_generation), (2**32 + 3, 2))
            self.assertEqual((save.free, save.dead, save.generations[7]), ([7], [(7, 2)], 3))
            self.assertEqual(save.seen, {"Health": [{5, 6, 8}]})
            self.assertFalse(save.events_were_carried)
        self.assertTrue(Save(load("bare.sav")).events_were_carried)
        self.assertEqual(Save(load("zones.sav")).own_singletons, {"play2d.visits": [2, 1, 1, 1]})

    def test_long_tables_go_on_in_further_commands_and_a_slot_can_be_retired(self):
        save = Save(load("worn.sav"))
        self.assertEqual((save.generations[1], save.free, save.live),
                         (0x7FFFFFFF, list(range(2, 300)), [300]))

    def test_an_origin_spawns_the_instance_again(self):
        bundle = load("world_plain.sav")
        save = Save(bundle)
        goblin, *trees = save.instances[:3]
        self.assertEqual((goblin.call.prefab, goblin.call.arguments, goblin.entities),
                         ("Goblin", {0: struct.pack("<i", 4)}, [(1, 2), (2, 2)]))
        self.assertEqual([(tree.call.prefab, tree.parent, tree.seed) for tree in trees],
                         [("Tree", (3, 2), 7), ("Tree", (0, 0), 2**32 + 2)])
        for tree in trees:
            again = spawn(bundle, tree.call.version, tree.seed, tree.call.arguments)
            saved = save.world.entities[1 + save.live.index(tree.entities[0][0])]
            self.assertEqual(again.entities[0].components, saved.components)


unittest.main()
