"""Runs prefab_bench and prints how many times as fast as EnTT each workload is."""

import argparse
import json
import statistics
import subprocess
import sys
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

# The ratio that each workload must reach; None where it is only reported.
TARGETS: dict[str, float | None] = {
    "shot": 1.3, "missile": 1.2, "spawn_with_arguments": 2.5, "many_shots": 3, "recorded_shot": 2,
    "recorded_missile": 1.5, "recorded_ship": 3, "frame": 1.2, "create": 1.5, "spawn_cold": 1.2,
    "growth": 1, "growth_worst_frame": 3, "cold_level": 1, "cold_level_plain": 1.5,
    "flare": None, "kinds_in_turn": None, "recorded_flare": None, "recorded_kinds": None,
    "recorded_mixed": None,
    "spawn_one": 2.5, "spawn_churned": 2, "spawn_many": 4, "spawn_bullets": 4.5, "load_level": 2.8,
    "load_level_zstd": None, "destroy": 6, "record_create": 0.9, "record_toggle": 0.45,
    "iterate": 1.2, "get": 0.55, "events": 0.8, "entt_adapter": 0.78, "rollback": 3,
    "save": None, "load_save": None,
}


@dataclass
class Row:
    name: str
    prefab_ns: float
    entt_ns: float

    @property
    def ratio(self) -> float:
        return self.entt_ns / self.prefab_ns

    @property
    def is_short(self) -> bool:
        return self.ratio < (TARGETS[self.name] or 0)


def measure(program: Path, name: str, repetitions: int) -> Row:
    """The medians of interleaved repetitions of both sides."""
    output = subprocess.run(
        [program, f"--benchmark_filter=^{name}/(prefab|entt)",
         f"--benchmark_repetitions={repetitions}", "--benchmark_min_time=0.05",
         "--benchmark_enable_random_interleaving=true",
         "--benchmark_time_unit=ns", "--benchmark_format=json"],
        check=True, stdout=subprocess.PIPE).stdout
    times: dict[str, list[float]] = {"prefab": [], "entt": []}
    for run in json.loads(output)["benchmarks"]:
        if run.get("error_occurred"):
            sys.exit(f"{run['name']}: {run['error_message']}")
        if run["run_type"] == "iteration":
            times[run["name"].split("/")[1]].append(run["real_time"])
    return Row(name, statistics.median(times["prefab"]), statistics.median(times["entt"]))


# Rows named FAMILY/NAME/ARGUMENT run with two arguments. For each family: what the second stands
# for, and how many times as long as the first it may take.
FAMILIES = {"scaling": ("at 10x", 12.0), "origins": ("with origins", 1.5),
            "formulas": ("worked out", 1.5)}


def print_family(program: Path, family: str, repetitions: int) -> bool:
    """Returns whether every row keeps within the family's limit."""
    output = subprocess.run(
        [program, f"--benchmark_filter=^{family}/", f"--benchmark_repetitions={repetitions}",
         "--benchmark_min_time=0.05", "--benchmark_enable_random_interleaving=true",
         "--benchmark_format=json"], check=True, stdout=subprocess.PIPE).stdout
    times: dict[str, dict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
    for run in json.loads(output)["benchmarks"]:
        if run.get("error_occurred"):
            sys.exit(f"{run['name']}: {run['error_message']}")
        if run["run_type"] == "iteration":
            _, name, argument = run["name"].split("/")[:3]
            times[name][int(argument)].append(run["cpu_time"] / 1000)

    heading, most = FAMILIES[family]
    print(f"{family:22}{'size':>10}{'ms':>10}{heading:>14}{'times':>8}{'most':>6}")
    all_keep = True
    for name, by_argument in sorted(times.items()):
        first, second = (statistics.median(by_argument[each]) for each in sorted(by_argument))
        is_over = second > most * first
        all_keep = all_keep and not is_over
        print(f"{name:22}{min(by_argument) or '':>10}{first:10.3f}{second:14.3f}"
              f"{second / first:8.2f}{most:6g}{'  over' if is_over else ''}")
    return all_keep


def chart(rows: list[Row]) -> str:
    """A bar for each workload, with a line at EnTT's own speed."""
    left, width, step = 170, 460, 26
    scale = width / max(1.0, *(row.ratio for row in rows))
    height = step * len(rows) + 44
    parts = [f'<svg xmlns="http://www.w3.org/2000/svg" width="{left + width + 60}" '
             f'height="{height}" font-family="sans-serif" font-size="13">',
             '<rect width="100%" height="100%" fill="white"/>']
    for index, row in enumerate(rows):
        top, length = 32 + index * step, row.ratio * scale
        colour = "#2a7ab0" if row.ratio >= 1 else "#c9822b"
        label_at = left + max(length, scale) + 6
        parts += [f'<text x="{left - 8}" y="{top + 14}" text-anchor="end">{row.name}</text>',
                  f'<rect x="{left}" y="{top}" width="{length:.1f}" height="19" fill="{colour}"/>',
                  f'<text x="{label_at:.1f}" y="{top + 14}">{row.ratio:.2f}×</text>']
    entt = f"{left + scale:.1f}"
    parts += [f'<line x1="{entt}" x2="{entt}" y1="24" y2="{height - 10}" stroke="#333"/>',
              f'<text x="{entt}" y="17">EnTT = 1; longer is faster</text>', "</svg>\n"]
    return "\n".join(parts)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the path of prefab_bench")
    parser.add_argument("names", nargs="*", help="workloads; with none, all of them")
    parser.add_argument("--repetitions", type=int, default=9)
    for family, (heading, _) in FAMILIES.items():
        parser.add_argument(f"--{family}", action="append_const", dest="families", const=family,
                            help=f"print only the costs {heading}, which also end a full run")
    parser.add_argument("--chart", type=Path, help="write an SVG chart here")
    options = parser.parse_intermixed_args()
    if unknown := [name for name in options.names if name not in TARGETS]:
        parser.error(f"no workload {', '.join(unknown)}; there are {', '.join(TARGETS)}")

    def print_families(families: list[str]) -> bool:
        return all([print_family(options.program, each, options.repetitions) for each in families])

    if options.families:
        return 0 if print_families(options.families) else 1

    print(f"{'workload':22}{'prefab ms':>10}{'EnTT ms':>10}{'ratio':>8}{'target':>8}")
    rows = []
    for name in options.names or TARGETS:
        rows.append(row := measure(options.program, name, options.repetitions))
        print(f"{name:22}{row.prefab_ns / 1e6:10.3f}{row.entt_ns / 1e6:10.3f}{row.ratio:8.2f}"
              f"{TARGETS[name] or '':>8}{'  short' if row.is_short else ''}", flush=True)
    if options.chart:
        options.chart.write_text(chart(rows), "utf-8")
    all_keep = bool(options.names) or print_families(list(FAMILIES))
    return 0 if all_keep and not any(row.is_short for row in rows) else 1


if __name__ == "__main__":
    sys.exit(main())
