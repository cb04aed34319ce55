"""Makes pairs of small edits to a project, and counts the merges that git and prefabc settle.

Each result is checked by value against a three-way merge of what PyYAML reads. For one that
differs, both edits and the result are printed.
"""

import argparse
import difflib
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import Any

import yaml  # type: ignore

CONFLICT = object()
Loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


def collections_in(node: Any) -> Iterator[Any]:
    if isinstance(node, yaml.CollectionNode):
        yield node
        for item in node.value:
            yield from collections_in(item[1] if isinstance(item, tuple) else item)


def end_of(node: Any) -> int:
    """A block's own mark lies at whatever follows it."""
    if isinstance(node, yaml.CollectionNode) and not node.flow_style:
        last = node.value[-1]
        return end_of(last[1] if isinstance(last, tuple) else last)
    return int(node.end_mark.index)


def edited(random: Random, text: str, holder: Any, word: str) -> str:
    """Adds an entry or an item to `holder`, changes one of its scalars, or deletes an entry."""
    is_map = isinstance(holder, yaml.MappingNode)
    key, value = random.choice(holder.value) if is_map else (None, random.choice(holder.value))
    kind = random.choice(["add", "add", "change", "change", "delete"])
    if kind == "change" and isinstance(value, yaml.ScalarNode) and value.value and not value.style:
        new = str(random.randrange(1000)) if value.value[0].isdigit() else word
        return text[:value.start_mark.index] + new + text[value.end_mark.index:]
    if kind == "delete" and key and not holder.flow_style and len(holder.value) > 1:
        start = text.rfind("\n", 0, key.start_mark.index) + 1
        # Without the dash before an item's first key, the list would turn into a map.
        if not text[start:key.start_mark.index].strip():
            return text[:start] + text[text.find("\n", end_of(value) - 1) + 1:]
    entry = f"{word}: {{}}" if is_map else word
    if holder.flow_style:
        end = holder.end_mark.index - 1
        return f"{text[:end]}, {entry}{text[end:]}"
    end = text.find("\n", end_of(holder) - 1) + 1
    return f"{text[:end]}{' ' * holder.start_mark.column}{'- ' * (not is_map)}{entry}\n{text[end:]}"


def is_yaml(text: str) -> bool:
    try:
        return yaml.compose(text, Loader) is not None
    except yaml.YAMLError:
        return False


def expected(base: Any, ours: Any, theirs: Any) -> Any:
    if ours == theirs or base in (ours, theirs):
        return theirs if base == ours else ours
    if all(isinstance(one, dict) for one in (base, ours, theirs)):
        merged = {key: expected(base.get(key), ours.get(key), theirs.get(key))
                  for key in {**ours, **theirs}}
        return {key: value for key, value in merged.items() if value is not None}
    if all(isinstance(one, list) for one in (base, ours, theirs)):
        count = len(base)
        return [*map(expected, base, ours, theirs), *ours[count:], *theirs[count:]]
    return CONFLICT


def merge(prefabc: Path, folder: Path, texts: list[str]) -> str:
    base, ours, theirs = files = [folder / name for name in ("base", "ours", "theirs")]
    for file, text in zip(files, texts):
        file.write_text(text, "utf-8")
    git = subprocess.run(["git", "merge-file", "-p", ours, base, theirs], capture_output=True)
    status = subprocess.run([prefabc, "merge", base, ours, theirs]).returncode
    wanted = expected(*(yaml.load(text, Loader) for text in texts))
    if status != 0:
        is_real = repr(CONFLICT) in repr(wanted)
        return "left: the edits conflict by value" if is_real else "left: in one list"
    if yaml.load(ours.read_text("utf-8"), Loader) != wanted:
        for text in (*texts[1:], ours.read_text("utf-8")):
            print(*difflib.unified_diff(texts[0].splitlines(), text.splitlines()), sep="\n")
        return "SETTLED WRONGLY" if git.returncode else "merged by git, to other values"
    return "settled where git has a conflict" if git.returncode else "merged by git too"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prefabc", type=Path)
    parser.add_argument("project", type=Path, help="a folder of files of prefabs")
    parser.add_argument("--pairs", type=int, default=1000)
    options = parser.parse_args()
    paths = sorted(path for path in options.project.rglob("*") if path.suffix in (".yaml", ".yml"))
    random = Random(1)
    outcomes: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        while outcomes.total() < options.pairs:
            text = random.choice(paths).read_text("utf-8")
            sections = [node for node in collections_in(yaml.compose(text, Loader)) if node.value]
            if len(sections) < 2:
                continue
            # Both edits are to one definition, or to the section that holds it.
            definition = random.choice(sections[1].value)[1]
            holders = [sections[1], *(node for node in collections_in(definition) if node.value)]
            sides = [edited(random, text, random.choice(holders), word) for word in ("Aa", "Bb")]
            if all(map(is_yaml, sides)):
                outcomes[merge(options.prefabc, Path(folder), [text, *sides])] += 1
    for outcome, count in outcomes.most_common():
        print(f"{count:6} {outcome}")


if __name__ == "__main__":
    main()
