"""Times prefabc as a whole process: on a project of yours, or on made-up ones of two sizes."""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

Command = Sequence[str | Path]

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


def commands_for(prefabc: Path, folder: Path, files: dict[str, str]) -> list[Command]:
    """Compile, load, and the diff of an edit that reaches everything."""
    for side, value in (("old", 5), ("new", 6)):
        (folder / side).mkdir(parents=True)
        for name, text in {**files, "common.yaml": COMMON % value}.items():
            (folder / side / name).write_text(text, "utf-8")
    return [[prefabc, "compile", folder / "old", "-o", folder / "out.pfb"],
            [prefabc, "dump", folder / "out.pfb", "Marker"],
            [prefabc, "diff", folder / "old", folder / "new"]]


def report_growth(programs: Path, scratch: Path, size: int) -> None:
    shapes: list[Callable[[int], dict[str, str]]] = [many_files, wide_level, deep_chain, diamonds]
    for shape in shapes:
        small, large = (
            commands_for(programs / "prefabc", scratch / f"{shape.__name__}{count}", shape(count))
            for count in (size, size * 10))
        for name, pair in zip(("compile", "load", "diff"), zip(small, large)):
            before, after = costs(pair)
            print(f"{shape.__name__:11} {name:8} {before} -> {after}   time "
                  f"x{after.seconds / before.seconds:.1f}, memory "
                  f"x{after.megabytes / before.megabytes:.1f}", flush=True)


def report_project(programs: Path, scratch: Path, project: Path) -> None:
    files = [path for path in project.rglob("*") if path.suffix.lower() in (".yaml", ".yml")]
    commands: dict[str, Command] = {
        "YAML::LoadFile": [programs / "yaml_baseline", *files],
        "compile": [programs / "prefabc", "compile", project, "-o", scratch / "out.pfb"],
        "diff": [programs / "prefabc", "diff", project, project],
    }
    for name, cost in zip(commands, costs(list(commands.values()))):
        print(f"{name:15} {cost}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path, help="the folder of prefabc and yaml_baseline")
    parser.add_argument("project", type=Path, nargs="?", help="a folder of YAML files")
    parser.add_argument("--size", type=int, default=2000, help="prefabs or children in the smaller")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if options.project:
            report_project(options.programs, Path(scratch), options.project)
        else:
            report_growth(options.programs, Path(scratch), options.size)


if __name__ == "__main__":
    main()
