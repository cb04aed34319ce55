"""Checks that includes between the modules of lib/prefab point one way."""

import re
import sys
from pathlib import Path

# A module may include itself and those before it.
MODULES = ["core", "schema", "command", "bundle", "event", "world", "schedule", "manager",
           "reload", "play2d", "entt", "compiler"]
# These may include no more than this, whatever comes before them.
NARROWER = {
    "entt": {"core", "schema", "command", "bundle"},
    "compiler": {"core", "schema", "command", "bundle"},
}
PUBLIC_API_ONLY = {"play2d"}
INCLUDE = re.compile(r'#\s*include\s*[<"]prefab/(\w+)/([^>"]+)')


def problem_with(module: str, included: str, header: str) -> str | None:
    if included == module:
        return None
    if included not in NARROWER.get(module, set(MODULES[:MODULES.index(module)])):
        return f"{module} may not include {included}"
    if module in PUBLIC_API_ONLY and header.startswith("detail/"):
        return f"{module} keeps to the public API"
    return None


def main() -> int:
    root = Path(__file__).resolve().parent.parent / "lib" / "prefab"
    problems = []
    for path in sorted(root.rglob("*.[ch]pp")):
        module = path.relative_to(root).parts[0]
        if module not in MODULES:
            problems.append(f"{path}: add the module {module} to {Path(__file__).name}")
            continue
        for number, line in enumerate(path.read_text("utf-8").splitlines(), 1):
            if (match := INCLUDE.match(line)) and (text := problem_with(module, *match.groups())):
                problems.append(f"{path}:{number}: {text}")
    for problem in problems:
        print(problem, file=sys.stderr)
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
