"""Merges random edits of random files, and holds the result to git and to a plain model.

usage: merge_property_test.py PREFABC [SEEDS]
"""
import json
import re
import sys
import tempfile
import unittest
from collections import Counter
from pathlib import Path
from random import Random

import yaml

from projects import edited, project, run

ABSENT = object()


class StrictLoader(yaml.SafeLoader):
    def construct_mapping(self, node, deep=False):
        keys = [key.value for key, _ in node.value]
        if len(set(keys)) < len(keys):
            raise yaml.YAMLError("a key is repeated")
        return super().construct_mapping(node, deep)


def load(text):
    return yaml.load(text, StrictLoader)


class Writer:
    """Lays each node out by its path, so that all three sides agree where they are not edited."""

    def __init__(self, seed, side="", indent=2):
        self.seed, self.side, self.indent = seed, side, indent

    def chance(self, path, what):
        return Random(f"{self.seed} {path} {what}").random()

    def comment(self, path, what):
        if self.side and self.chance(path, what + self.side) < 0.01:
            return f"# {self.side} {what} {path}"
        return f"# {what} {path}" if self.chance(path, what) < 0.1 else ""

    def flow(self, value, path, column):
        if not isinstance(value, (dict, list)):
            return json.dumps(value).strip('"')
        is_map = isinstance(value, dict)
        parts = [f"{key}: " * is_map + self.flow(item, f"{path}/{key}", column + 2)
                 for key, item in (value.items() if is_map else enumerate(value))]
        gap = "\n" + " " * (column + 2) if self.chance(path, "lines") < 0.2 else ""
        return "[{"[is_map] + gap + f",{gap or ' '}".join(parts) + "]}"[is_map]

    def block(self, value, path="", column=0):
        text = ""
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            at = f"{path}/{key}"
            if isinstance(value, list):
                text += f"{' ' * column}- {self.flow(item, path + '/item', column)}\n"
                continue
            text += "\n" * (self.chance(at, "blank") < 0.1)
            if above := self.comment(at, "above"):
                text += f"{' ' * column}{above}\n"
            after = "".join(f"  {line}" for line in [self.comment(at, "after")] if line)
            is_flow = self.chance(at, "style") < at.count("/") / 8 - 0.1
            if isinstance(item, (dict, list)) and item and not is_flow:
                text += f"{' ' * column}{key}:{after}\n{self.block(item, at, column + self.indent)}"
            else:
                text += f"{' ' * column}{key}: {self.flow(item, at, column)}{after}\n"
        return text


def has_only_more(base, side):
    rest = iter(side)
    return all(item in rest for item in base)


class Model:
    """Checks a result by value. Where the sides conflict, it must have that of `side`."""

    def __init__(self, test, side):
        self.test, self.side, self.may_conflict = test, side, False

    def check(self, base, ours, theirs, result, key=""):
        is_deleted = ABSENT in (ours, theirs) and base in (ours, theirs) and base is not ABSENT
        if is_deleted and self.side is not None and result == (ours, theirs)[self.side]:
            return  # A new comment in it is an edit too.
        if base == theirs or ours == theirs or base == ours:
            return self.test.assertEqual(result, theirs if base == ours else ours)
        if all(isinstance(one, dict) for one in (ours, theirs)) and self.can_split(
                base, ours, theirs, key):
            base = {} if base is ABSENT else base
            for name in {*base, *ours, *theirs, *result}:
                self.check(*(one.get(name, ABSENT) for one in (base, ours, theirs, result)), name)
        elif key in ("tags", "hits", "drops", "events") and all(
                isinstance(one, list) for one in (base, ours, theirs)):
            self.check_list(base, ours, theirs, result)
        else:
            self.may_conflict = True
            self.test.assertIsNotNone(self.side, f"a conflict in {key} was settled")
            self.test.assertEqual(result, (ours, theirs)[self.side])

    def can_split(self, base, ours, theirs, key):
        if base is ABSENT:
            return not re.fullmatch(r"[Nc]\d+", key)
        if not isinstance(base, dict):
            return False
        orders = {tuple(name for name in one if name in base and name in ours and name in theirs)
                  for one in (base, ours, theirs)}
        is_one_value = (len(orders) == 3 and key == "children") or (
            len(base) == len(ours) == len(theirs) == 1 and len({*base, *ours, *theirs}) == 3)
        return not is_one_value

    def check_list(self, base, ours, theirs, result):
        old, left, right, merged = (Counter(map(str, one)) for one in (base, ours, theirs, result))
        if has_only_more(base, ours) and has_only_more(base, theirs):
            self.test.assertEqual(merged, left | right)
            self.test.assertTrue(has_only_more(ours, result))
            return
        self.may_conflict = True
        if self.side is None:
            self.test.assertFalse(((left - old) | (right - old)) - merged)
            self.test.assertFalse([item for item in merged if item in old
                                   and (item not in left or item not in right)
                                   and merged[item] > (left - old)[item] + (right - old)[item]])


def settled(text, side):
    return re.sub(r"(?ms)^<{7} .*?\n(.*?)^={7}\r?\n(.*?)^>{7} .*?\n", lambda m: m[side + 1], text)


def loaded_if_clean(done):
    try:
        return load(done.stdout) if done.returncode == 0 else None
    except yaml.YAMLError:
        return None


class MergeProperty(unittest.TestCase):
    def merge(self, folder, seed):
        """Says how git and prefabc fared."""
        random = Random(seed)
        base = project(random, 2)
        sides = [base, edited(random, base, 3), edited(random, base, 3)]
        writers = [Writer(seed), Writer(seed, "ours", 3 if seed % 7 == 0 else 2),
                   Writer(seed + (seed % 11 == 0), "theirs")]
        texts = [writer.block(side) for writer, side in zip(writers, sides)]
        files = [folder / name for name in ("base", "ours", "theirs")]
        for file, text in zip(files, texts):
            file.write_text(text, newline="\r\n" if seed % 5 == 0 else "\n")
        by_git = loaded_if_clean(run("git", "merge-file", "-p", files[1], files[0], files[2],
                                     statuses=range(128)))
        is_clean = run(PREFABC, "merge", *files, statuses=(0, 1)).returncode == 0
        result = files[1].read_text()
        self.assertEqual("<<<<<<<" not in result, is_clean)
        if by_git is not None:
            self.assertEqual(load(result), by_git)
            return "both clean"
        for comment in re.findall(r"# (?:ours|theirs) .*", texts[1] + texts[2]):
            self.assertIn(comment, result)
        if is_clean:
            Model(self, None).check(*sides, load(result))
            return "settled"
        if seed % 11 == 0:  # Their comments differ throughout, which may leave it to git.
            return "conflict"
        models = [Model(self, side) for side in (0, 1)]
        for model in models:
            model.check(*sides, load(settled(result, model.side)))
        is_in_comment = re.search(r"(?s)<{7}.*# ours.*>{7}|<{7}.*# theirs.*>{7}", result)
        self.assertTrue(models[0].may_conflict or is_in_comment, "it conflicts for no reason")
        return "conflict"

    def test_it_never_loses_an_edit_and_is_never_worse_than_git(self):
        outcomes = Counter()
        for seed in range(SEEDS):
            with self.subTest(seed=seed), tempfile.TemporaryDirectory() as folder:
                outcomes[self.merge(Path(folder), seed)] += 1
        for outcome in ("both clean", "settled", "conflict"):
            self.assertGreater(outcomes[outcome], SEEDS / 20, outcomes)


if __name__ == "__main__":
    PREFABC = Path(sys.argv.pop(1)).resolve()
    SEEDS = int(sys.argv.pop(1)) if sys.argv[1:] else 150
    unittest.main()
