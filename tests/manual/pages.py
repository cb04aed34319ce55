"""Finds the fenced blocks of the README and the manual."""
import re
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]


class Block(NamedTuple):
    page: str
    line: int
    language: str
    text: str
    before: str  # The page up to the block.


def pages():
    return ["README.md", *sorted(f"docs/{path.name}" for path in ROOT.glob("docs/*.md"))]


def blocks_of(page):
    text = (ROOT / page).read_text("utf-8")
    for found in re.finditer(r"^ *```(\w*)\n(.*?)^ *```$", text, re.DOTALL | re.MULTILINE):
        before = text[:found.start()]
        yield Block(page, before.count("\n") + 1, found[1], found[2], before)
