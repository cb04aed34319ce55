"""Every bundle and save of every release opens whole, and no file of a release has changed."""

import hashlib
import json
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

PREFABC = sys.argv.pop(1)
RELEASES = sorted(Path(__file__).resolve().parent.glob("v[0-9]*"))


def with_keys_of(old, new):
    """`new` without the keys that a later release has added to an entity, an event or a prefab."""
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [with_keys_of(*pair) for pair in zip(old, new)]
    if not isinstance(old, dict) or not isinstance(new, dict):
        return new
    return {key: value if key in ("components", "fields") else with_keys_of(old[key], value)
            for key, value in new.items() if key in old}


class Releases(unittest.TestCase):
    def test_each_bundle_dumps_what_it_did(self):
        bundles = [bundle for release in RELEASES for pattern in ("*.pfb", "*.sav")
                   for bundle in release.glob(pattern)]
        self.assertTrue(bundles)
        for bundle in bundles:
            with self.subTest(bundle.name):
                printed = subprocess.check_output([PREFABC, "dump", bundle, "--json"])
                # As text, so that -0 is not 0.
                exact = {"parse_float": str, "parse_int": str}
                old = json.loads(bundle.with_suffix(".json").read_bytes(), **exact)
                new = json.loads(printed, **exact)
                self.assertEqual(list(new["prefabs"]), list(old["prefabs"]))
                self.assertEqual(with_keys_of(old, new), old)

    def test_a_generated_header_needs_no_detail_that_a_stored_one_does_not(self):
        """Games commit these headers, so all that one names must be held by some release's copy."""
        def details(header):
            return set(re.findall(r"detail(?:::\w+|/[\w./]+)", header.read_text("utf-8")))
        stored = set().union(*(details(release / "generated_then.inc") for release in RELEASES))
        with tempfile.TemporaryDirectory() as folder:
            fresh = Path(folder) / "fresh.hpp"
            tests = RELEASES[0].parent.parent
            for schemas in ("compat/v1/schemas", "compat/v2/game/schemas", "compiler/awkward.yaml"):
                subprocess.check_call([PREFABC, "generate", tests / schemas, "-o", fresh])
                self.assertEqual(details(fresh) - stored, set(), schemas)

    def test_no_file_has_changed(self):
        for release in RELEASES:
            sums = release / "SHA256SUMS"
            listed = {name: digest
                      for digest, name in map(str.split, sums.read_text().splitlines())}
            found = {path.relative_to(release).as_posix():
                     hashlib.sha256(path.read_bytes()).hexdigest()
                     for path in release.rglob("*") if path.is_file() and path != sums}
            self.assertEqual(found, listed)


unittest.main()
