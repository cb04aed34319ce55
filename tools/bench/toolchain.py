"""Times prefabc as a whole process: on a project of yours, or on made-up ones of two sizes."""

import argparse
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

Command = Sequence[str | Path]
# The files of a project of some size, with a value in which the two sides of a diff differ.
Sides = Callable[[int, int], dict[str, str]]

COMMON = """\
components:
  Transform: {fields: {position: vec3, rotation: quat}}
  Health: {fields: {current: i32, max: i32}}
  Sprite: {fields: {image: asset, tags: list<string>}}
  Target: {fields: {entity: entity}}
prefabs:
  Marker: {}
  Base:
    components:
      Transform:
      Health: {current: 5, max: %d}
      Sprite: {image: art/base.png, tags: [thing]}
    children:
      part: {components: {Target: {entity: ..}}}
"""


def many_files(size: int) -> dict[str, str]:
    entry = "  P{0}_{1}: {{extends: Base, components: {{Health: {{current: {1}}}}}}}\n"
    return {f"file{file}.yaml": "prefabs:\n" + "".join(entry.format(file, n) for n in range(20))
            for file in range(size // 20)}


def wide_level(size: int) -> dict[str, str]:
    entry = "      c{0}: {{extends: Base, components: {{Transform: {{position: [{0}, 0, 0]}}}}}}\n"
    children = "".join(entry.format(child) for child in range(size))
    return {"level.yaml": "prefabs:\n  Level:\n    children:\n" + children}


def deep_chain(size: int) -> dict[str, str]:
    entry = "  P{0}: {{extends: {1}, components: {{Health: {{current: {0}}}}}}}\n"
    links = "".join(entry.format(n, f"P{n - 1}" if n else "Base") for n in range(size))
    return {"chain.yaml": "prefabs:\n" + links}


def diamonds(size: int) -> dict[str, str]:
    """Each rung extends two prefabs that both extend the rung before."""
    entry = ("  A{0}: {{extends: {1}, components: {{Health: {{current: {0}}}}}}}\n"
             "  B{0}: {{extends: {1}, components: {{Transform: {{position: [{0}, 0, 0]}}}}}}\n"
             "  P{0}: {{extends: [A{0}, B{0}]}}\n")
    rungs = "".join(entry.format(n, f"P{n - 1}" if n else "Base") for n in range(size // 3))
    return {"ladder.yaml": "prefabs:\n" + rungs}


def inherited(container: str, own: str) -> Sides:
    """One item changes, in a list or a map that as many prefabs inherit and write beside."""
    def files(size: int, value: int) -> dict[str, str]:
        form = "[{}]" if container == "list" else "{{{}}}"
        items = (f"{value if n == size // 2 else -n}" for n in range(size))
        text = form.format(", ".join(item if container == "list" else f"k{n}: {item}"
                                     for n, item in enumerate(items)))
        heirs = "".join(f"  P{n}: {{extends: Base, components: {{Stock: {{{own.format(n)}}}}}}}\n"
                        for n in range(size))
        return {"a.yaml":
                f"components: {{Stock: {{fields: {{items: {container}<i32>, own: i32}}}}}}\n"
                f"prefabs:\n  Base: {{components: {{Stock: {{items: {text}}}}}}}\n{heirs}"}
    return files


def removed_half(size: int, value: int) -> dict[str, str]:
    return {"a.yaml": "components: {Stock: {fields: {items: list<i32>, own: i32}}}\nprefabs:\n"
            f"  Base: {{components: {{Stock: {{items: {list(range(size))}, own: {value}}}}}}}\n"
            "  Half: {extends: Base, components: {Stock: {items: "
            f"{{remove: {list(range(0, size, 2))}}}}}}}}}\n"}


def table_rows(size: int, value: int) -> dict[str, str]:
    rows = "".join(f"gun{n},{n + value},art/{n}.png\n" for n in range(size))
    return {"guns.csv": "id,damage,image\n" + rows,
            "a.yaml": "components: {Gun: {fields: {damage: i32, image: asset}}}\n"
                      "constants: {guns: {$csv: guns.csv}}\nprefabs:\n"
                      "  Gun_$(row.id):\n    for: {row: $guns}\n"
                      "    components: {Gun: {damage: $row.damage * 2, image: $row.image}}\n"}


def enum_values(size: int, value: int) -> dict[str, str]:
    names = ", ".join(f"v{n}: {n * 3}" for n in range(size))
    users = "".join(f"  P{n}: {{components: {{Tile: {{look: v{(n + value) % size}}}}}}}\n"
                    for n in range(size))
    return {"a.yaml": f"enums: {{Look: {{values: {{{names}}}}}}}\n"
                      f"components: {{Tile: {{fields: {{look: Look}}}}}}\nprefabs:\n{users}"}


def many_types(size: int, value: int) -> dict[str, str]:
    types = "".join(f"  C{n}: {{fields: {{a: i32}}}}\n" for n in range(size))
    users = "".join(f"  P{n}: {{components: {{C{n}: {{a: {value}}}}}}}\n" for n in range(size))
    return {"a.yaml": f"components:\n{types}prefabs:\n{users}"}


def with_common(shape: Callable[[int], dict[str, str]]) -> Sides:
    """The edit between the two sides reaches everything."""
    return lambda size, value: {**shape(size), "common.yaml": COMMON % value}


# Each shape, its smaller size, and what is timed on it.
USUAL = ("compile", "load", "diff", "list", "uses", "rename")
GROWTH: dict[str, tuple[Sides, int, Sequence[str]]] = {
    "many_files": (with_common(many_files), 2000, USUAL),
    "wide_level": (with_common(wide_level), 2000, USUAL),
    "deep_chain": (with_common(deep_chain), 2000, USUAL),
    "diamonds": (with_common(diamonds), 2000, USUAL),
    "shared_list": (inherited("list", "own: {}"), 500, ["diff"]),
    "shared_map": (inherited("map", "own: {}"), 500, ["diff"]),
    "edited_map": (inherited("map", "items: {{own: {}}}"), 500, ["diff"]),
    "removed_half": (removed_half, 3000, ["compile"]),
    "table_rows": (table_rows, 1000, ["compile", "diff"]),
    "enum_values": (enum_values, 2000, ["compile", "inspect", "diff"]),
    "many_types": (many_types, 1000, ["compile", "dump"]),
}


@dataclass
class Cost:
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:7.3f} s {self.megabytes:6.1f} MB"


def run_once(command: Command) -> Cost:
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    # A diff that finds differences exits with 1.
    if process.returncode != (1 if command[1] == "diff" and command[2] != command[3] else 0):
        sys.exit(f"{command[0]} {command[1]} exited with {process.returncode}")
    return Cost(time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e6)


def costs(commands: Sequence[Command]) -> list[Cost]:
    """The medians of interleaved runs."""
    rounds = [[run_once(command) for command in commands] for _ in range(5)]
    return [Cost(statistics.median(cost.seconds for cost in runs),
                 statistics.median(cost.megabytes for cost in runs)) for runs in zip(*rounds)]


def commands_for(prefabc: Path, folder: Path, sides: Sides, size: int) -> dict[str, Command]:
    for side, value in (("old", 5), ("new", 6)):
        (folder / side).mkdir(parents=True)
        for name, text in sides(size, value).items():
            (folder / side / name).write_text(text, "utf-8")
    old, bundle = folder / "old", folder / "out.pfb"
    return {"compile": [prefabc, "compile", old, "-o", bundle],
            "load": [prefabc, "dump", bundle, "Marker"],
            "dump": [prefabc, "dump", bundle],
            "inspect": [prefabc, "inspect", bundle],
            "list": [prefabc, "list", old, "--where", "Health.max > 1"],
            "uses": [prefabc, "uses", "field", "Health.current", old],
            "rename": [prefabc, "rename", "type", "Health", "Life", old, "--dry-run"],
            "diff": [prefabc, "diff", old, folder / "new"]}


def report_growth(prefabc: Path, scratch: Path, only: str) -> None:
    for shape, (sides, size, names) in GROWTH.items():
        if not re.search(only, shape):
            continue
        pair = [commands_for(prefabc, scratch / f"{shape}{count}", sides, count)
                for count in (size, size * 10)]
        for name in names:
            before, after = costs([commands[name] for commands in pair])
            print(f"{shape:12} {name:8} {before} -> {after}   time "
                  f"x{after.seconds / before.seconds:.1f}, memory "
                  f"x{after.megabytes / before.megabytes:.1f}", flush=True)


@contextmanager
def watching(prefabc: Path, folder: Path) -> Iterator[tuple[int, Callable[[], None]]]:
    """A watch's process id, and a function that waits for its next diagnostics."""
    command: Command = [prefabc, "check", folder, "--watch", "-j", "1", "--diagnostics", "json"]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as process:
        def wait() -> None:
            assert process.stderr is not None
            text = b""
            while not text or text.count(b"{") != text.count(b"}"):
                text += process.stderr.readline() or sys.exit("the watch has ended")
        try:
            wait()
            yield process.pid, wait
        finally:
            process.terminate()


def report_idle_watch(prefabc: Path, scratch: Path) -> None:
    """Linux only, since it reads /proc."""
    for count in (1000, 10000):
        folder = scratch / f"idle{count}"
        folder.mkdir()
        for number in range(count):
            (folder / f"{number}.yaml").write_text(f"prefabs: {{P{number}: {{}}}}")
        time.sleep(2)  # A file that is newer than this is read once more.
        with watching(prefabc, folder) as (pid, _):
            times = []
            for pause in (0, 3):
                time.sleep(pause)
                times.append(int(Path(f"/proc/{pid}/schedstat").read_text().split()[0]))
        print(f"idle_watch   {count} files take {(times[1] - times[0]) / 3e9:.1%} of a core")


def time_to_diagnostics(prefabc: Path, scratch: Path, project: Path) -> float:
    """From saving a mistake in one small file to a watch's report."""
    edited = shutil.copytree(project, scratch / "watched", copy_function=shutil.copyfile) / "e.yaml"
    edited.parent.chmod(0o700)
    edited.write_text("prefabs: {}")
    times = []
    with watching(prefabc, edited.parent) as (_, wait):
        for number in range(9):
            time.sleep(0.1 + number / 400)
            start = time.perf_counter()
            edited.write_text(f"prefabs: {{Edited{number}: {{extends: Missing}}}}")
            wait()
            times.append(time.perf_counter() - start)
    return statistics.median(times)


def report_project(programs: Path, scratch: Path, project: Path) -> None:
    files = [path for path in project.rglob("*") if path.suffix.lower() in (".yaml", ".yml")]
    commands: dict[str, Command] = {
        "YAML::LoadFile": [programs / "yaml_baseline", *files],
        "compile": [programs / "prefabc", "compile", project, "-o", scratch / "out.pfb"],
        "diff": [programs / "prefabc", "diff", project, project],
        "check -j 1": [programs / "prefabc", "check", project, "-j", "1"],
    }
    for name, cost in zip(commands, costs(list(commands.values()))):
        print(f"{name:15} {cost}")
    print(f"{'--watch':15} {time_to_diagnostics(programs / 'prefabc', scratch, project):7.3f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path, help="the folder of prefabc and yaml_baseline")
    parser.add_argument("project", type=Path, nargs="?", help="a folder of YAML files")
    parser.add_argument("--only", default="", help="the made-up projects whose names match")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if options.project:
            report_project(options.programs, Path(scratch), options.project)
        else:
            report_growth(options.programs / "prefabc", Path(scratch), options.only)
            if re.search(options.only, "idle_watch"):
                report_idle_watch(options.programs / "prefabc", Path(scratch))


if __name__ == "__main__":
    main()
