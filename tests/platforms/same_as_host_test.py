"""Holds the programs of another platform to those of this machine.

usage: same_as_host_test.py HOST_BUILD PROBE PONG [PREFABC]
"""
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CASES = ROOT / "tests/conformance/cases"
BUILD = Path(sys.argv[1])
THERE = dict(zip(("probe", "pong", "prefabc"), sys.argv[2:]))
HERE = {name: BUILD / "bin" / name for name in THERE}
SIDES = {"here": HERE, "there": THERE}


class SameAsHost(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def output(self, side, program, *words):
        done = subprocess.run([SIDES[side][program], *map(str, words)], cwd=self.folder,
                              capture_output=True)
        self.assertEqual(done.returncode, 0, done.stderr.decode())
        return done.stdout.replace(b"\r\n", b"\n") if program != "prefabc" else done.stdout

    def assert_same_files(self, pattern):
        here, there = ((self.folder / pattern.format(side)).read_bytes() for side in SIDES)
        self.assertTrue(here == there, f"{pattern} differs")

    def test_formulas_and_draws_give_the_same_bits_and_files_open_on_both(self):
        bundle = BUILD / "tests/platforms/probe.pfb"
        hashes = {self.output(side, "probe", "spawn", bundle, f"{side}.sav", f"{side}.pfb")
                  for side in SIDES}
        for side, other in (("here", "there"), ("there", "here")):
            hashes.add(self.output(side, "probe", "load", f"{other}.pfb", f"{other}.sav"))
        self.assertEqual(len(hashes), 1, hashes)
        self.assert_same_files("{}.pfb")
        self.assert_same_files("{}.sav")

    def test_pong_ends_the_same_even_if_it_changes_platform_halfway(self):
        def play(side, frames, *words):
            return self.output(side, "pong", "--headless", "--frames", frames,
                               "--bundle", BUILD / "examples/pong/pong.pfb", *words)

        end = play("here", 6000)
        self.assertEqual(play("there", 6000), end)
        for side, other in (("here", "there"), ("there", "here")):
            play(side, 2100, "--save", "half.sav")
            self.assertEqual(play(other, 3900, "--load", "half.sav"), end)

    @unittest.skipUnless("prefabc" in THERE, "that platform has no prefabc")
    def test_prefabc_writes_the_same_bytes(self):
        pong = ROOT / "examples/pong"
        projects = [
            [ROOT / "schemas", ROOT / "prefabs"],
            [ROOT / "lib/prefab/play2d/play2d.yaml", pong / "schemas", pong / "prefabs"],
            [ROOT / "tests/platforms/probe.yaml"],
            *([CASES / "schema.yaml", case] for case in sorted(CASES.glob("valid/*.yaml")))]
        for number, sources in enumerate(projects):
            commands = [["compile", "--level", "0"]]
            if number < 3:
                commands += [["compile", "--level", "0", "--no-flatten"], ["generate"],
                             ["compile", "--level", "0", "--keep-sources"], ["json-schema"]]
            for command in commands:
                with self.subTest(project=sources[-1].name, command=command):
                    for side in SIDES:
                        self.output(side, "prefabc", *command, *sources, "-o", f"{side}.out")
                    self.assert_same_files("{}.out")


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
