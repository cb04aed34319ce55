"""Turns what a spawn gave into the JSON of `prefabc dump --json`.

Paths are right if every child has a name, as it does in all stored files.
"""

import math
import struct
from typing import Any

from bundle import NO_ENTITY, Bundle
from container import require
from layout import NUMBERS, TEXTS, number, split
from metadata import ENUM, FLAGS, UNION
from saves import Save
from spawn import World


def show_number(kind: str, data: bytes, at: int) -> Any:
    x = number(kind, data, at)
    if isinstance(x, int):
        return x if abs(x) <= 2**53 else str(x)
    if not math.isfinite(x):
        return str(x)
    if kind == "f64":
        return x
    shortened = (float(f"{x:.{digits}g}") for digits in range(1, 10))
    return next(short for short in shortened if struct.pack("<f", short) == data[at:at + 4])


class Dump:
    def __init__(self, bundle: Bundle, world: World) -> None:
        self.bundle, self.world = bundle, world
        self.paths: dict[int, str] = {}
        for index, entity in enumerate(world.entities):
            if entity.alive and entity.parent == NO_ENTITY:
                self._find_paths(index, "/")

    def _find_paths(self, index: int, path: str) -> None:
        self.paths[index] = path
        for child in self.world.entities[index].children:
            self._find_paths(child, f"{path.rstrip('/')}/{self.world.entities[child].name}")

    def path(self, entity: int) -> str | None:
        if entity == NO_ENTITY:
            return None
        return self.paths[entity] if self.world.entities[entity].alive else "(destroyed)"

    def value(self, kind: str, data: bytes, at: int = 0) -> Any:
        layout = self.bundle.layout
        container, item, _ = split(kind)
        if kind in NUMBERS:
            return show_number(kind, data, at)
        if kind == "entity":
            index, mark = struct.unpack_from("<2I", data, at)
            require(mark == NO_ENTITY or index == mark == 0, "not an entity")
            return self.path(index) if mark else None
        if kind in TEXTS:
            handle = number("u64", data, at)
            return self.bundle.text(handle) if handle or kind == "string" else None
        if container in ("list", "map"):
            handle = number("u64", data, at)
            items = [(key, self.value(item, value))
                     for key, value in (self.bundle.lists[handle - 1] if handle else [])]
            return dict(items) if container == "map" else [value for _, value in items]
        if container:
            return [self.value(item, data, offset) for *_, offset in layout.members(kind, data, at)]
        named = layout.types[kind]
        if named.kind in (ENUM, FLAGS):
            bits = number(named.integer, data, at) % 2**64
            if named.kind == FLAGS:
                return [name for name, mask in named.enumerators if bits & mask]
            return next(name for name, value in named.enumerators if value == bits)
        fields = {name: self.value(member, data, offset) if member else {}
                  for name, member, offset in layout.members(kind, data, at)}
        return fields or (None if named.kind == UNION else {})

    def events(self, events: list[tuple[int, str, bytes]]) -> list[dict[str, Any]]:
        return [{"type": kind, "source": self.path(source), "fields": self.value(kind, data)}
                for source, kind, data in events]

    def json(self) -> dict[str, Any]:
        entities = [{"path": path, "components": {
            kind: self.value(kind, bytes(data))
            for kind, data in sorted(self.world.entities[index].components.items())}}
            for index, path in self.paths.items()]
        result = {"entities": entities, "events": self.events(self.world.events)}
        if self.world.extensions:
            result["extensions"] = [
                {"name": name, "entity": self.path(entity), "fields": self.value(kind, data)}
                for name, entity, kind, data in self.world.extensions]
        return result


def dump_save(bundle: Bundle) -> dict[str, Any]:
    save = Save(bundle)
    dump = Dump(bundle, save.world)
    result = dump.json()
    for index, entity in zip(dump.paths, result["entities"]):
        if index in save.disabled:
            entity["disabled"] = True
    if save.next_events:
        result["next_events"] = dump.events(save.next_events)
    if save.singletons:
        result["singletons"] = [{"type": kind, "fields": dump.value(kind, data)}
                                for kind, data in save.singletons.items()]
    return result
