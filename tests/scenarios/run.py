"""Runs one scenario: a bash script in the words of words.sh, and below it the files that it needs.

usage: run.py PREFABC SCENARIO
"""
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent


def main() -> int:
    prefabc, scenario = (Path(argument).resolve() for argument in sys.argv[1:])
    script, *files = re.split(r"(?m)^-- (.+) --\n", scenario.read_text("utf-8"))
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch) / "work"
        work.mkdir()
        for name, text in zip(files[::2], files[1::2]):
            (work / name).parent.mkdir(parents=True, exist_ok=True)
            (work / name).write_text(text, "utf-8")
        environment = {
            **{name: value for name, value in os.environ.items() if not name.startswith("GIT_")},
            "PATH": f"{prefabc.parent}{os.pathsep}{os.environ['PATH']}",
            "SCHEMA": str(HERE.parent / "conformance/cases/schema.yaml"),
            "DOCS": str(HERE.parent.parent / "docs"),
            "OUT": str(Path(scratch) / "out"),
            "BASH_ENV": str(HERE / "words.sh")}
        return subprocess.run(["bash", "-c", script], cwd=work, env=environment,
                              stdin=subprocess.DEVNULL).returncode


if __name__ == "__main__":
    sys.exit(main())
