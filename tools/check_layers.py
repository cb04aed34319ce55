"""Checks that the includes under lib/ and tools/prefabc point one way, through narrow interfaces.

usage: check_layers.py [ROOT]

- A module includes only those that `USES` gives it.
- Of another module it includes only public headers, and those that the module lists in its
  interface.txt. Nothing under lib/toolchain is public. A listed header that nobody needs must go.
- No header includes itself by any way, and in the toolchain no folder does.
"""

import graphlib
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

CORE = ["prefab/core", "prefab/schema", "prefab/command", "prefab/bundle"]
RUNTIME = CORE + ["prefab/event", "prefab/world", "prefab/schedule", "prefab/manager",
                  "prefab/reload", "prefab/save", "prefab/play2d"]
TOOLCHAIN = ["toolchain/syntax", "toolchain/language", "toolchain/emit", "toolchain/review",
             "toolchain/edit", "toolchain/server"]
# The compiler's plain types are a layer of their own, below the toolchain that uses them.
PLAIN = "the compiler's plain types"
PLAIN_HEADERS = {"prefab/compiler/diagnostic.hpp", "prefab/compiler/input.hpp"}

USES: dict[str, list[str]] = {
    **{module: RUNTIME[:index] for index, module in enumerate(RUNTIME)},
    "prefab/entt": CORE,
    PLAIN: [],
    # Only from review on is anything spawned.
    **{module: [PLAIN, *(CORE if index < 3 else RUNTIME), *TOOLCHAIN[:index]]
       for index, module in enumerate(TOOLCHAIN)},
    "prefab/compiler": [PLAIN, *CORE, *TOOLCHAIN[:3]],
    "tools/prefabc": [PLAIN, *RUNTIME, *TOOLCHAIN, "prefab/compiler"],
}
INCLUDE = re.compile(r'#\s*include\s*(?:[<"]((?:prefab|toolchain)/[^>"]+)|"([^"]+))')


class Include(NamedTuple):
    place: str
    source: str
    header: str


def module_of(file: str) -> str:
    return PLAIN if file in PLAIN_HEADERS else "/".join(file.split("/")[:2])


def folder_of(file: str) -> str:
    return str(PurePosixPath(file).parent)


def read_includes(root: Path) -> Iterator[Include]:
    for path in sorted([*root.glob("lib/**/*.[ch]pp"), *root.glob("tools/prefabc/*.[ch]pp")]):
        name = path.relative_to(root).as_posix()
        for number, line in enumerate(path.read_text("utf-8").splitlines(), 1):
            if match := INCLUDE.match(line):
                beside = (path.parent / (match[2] or "")).resolve().relative_to(root).as_posix()
                yield Include(f"{name}:{number}", name.removeprefix("lib/"),
                              match[1] or beside.removeprefix("lib/"))


def read_interfaces(root: Path) -> set[str]:
    return {f"{path.parent.relative_to(root / 'lib').as_posix()}/{line}"
            for path in root.glob("lib/*/*/interface.txt")
            for line in path.read_text("utf-8").splitlines() if line and not line.startswith("#")}


def check_modules(includes: list[Include], listed: set[str]) -> Iterator[str]:
    needed = set()
    for place, source, header in includes:
        module, other = module_of(source), module_of(header)
        if module not in USES:
            yield f"{place}: add the module {module} to {Path(__file__).name}"
        elif other != module and other not in USES[module]:
            yield f"{place}: {module} may not include {other}"
        elif other != module and (header.startswith("toolchain/") or "/detail/" in header):
            needed.add(header)
            if header not in listed:
                yield f"{place}: lib/{other}/interface.txt does not list {header[len(other) + 1:]}"
    for header in sorted(listed - needed):
        module = module_of(header)
        yield f"lib/{module}/interface.txt: no other module includes {header[len(module) + 1:]}"


def check_cycles(includes: list[Include]) -> Iterator[str]:
    files: dict[str, set[str]] = defaultdict(set)
    folders: dict[str, set[str]] = defaultdict(set)
    for _, source, header in includes:
        files[source].add(header)
        is_inner = source.startswith("toolchain/") and module_of(source) == module_of(header)
        if is_inner and folder_of(source) != folder_of(header):
            folders[folder_of(source)].add(folder_of(header))
    for graph in (files, folders):
        try:
            graphlib.TopologicalSorter(graph).prepare()
        except graphlib.CycleError as error:
            yield "includes run in a circle: " + " -> ".join(reversed(error.args[1]))


def main() -> int:
    root = Path(sys.argv[1] if len(sys.argv) > 1 else Path(__file__).parent.parent).resolve()
    includes = list(read_includes(root))
    problems = [*check_modules(includes, read_interfaces(root)), *check_cycles(includes)]
    for problem in problems:
        print(problem, file=sys.stderr)
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
