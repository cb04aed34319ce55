"""Where the parts of a value lie, worked out from its type expression."""

import re
import struct
from typing import Any, Iterator

from container import require
from metadata import ENUM, FLAGS, STRUCT, UNION, NamedType

NUMBERS = {"bool": "?", "i8": "b", "i16": "h", "i32": "i", "i64": "q", "u8": "B", "u16": "H",
           "u32": "I", "u64": "Q", "f32": "f", "f64": "d"}
LANES = {"vec2": 2, "vec3": 3, "vec4": 4, "quat": 4, "color": 4}
TEXTS = ("string", "asset", "prefab")


def round_up(size: int, unit: int) -> int:
    return size + -size % unit


def number(kind: str, data: bytes, at: int = 0) -> Any:
    return struct.unpack_from("<" + NUMBERS[kind], data, at)[0]


def split(kind: str) -> tuple[str, str, int]:
    """The container, its item and its N. `list<T,N>` is "inline", and a vector is an array."""
    if kind in LANES:
        return "array", "f32", LANES[kind]
    match = re.fullmatch(r"(array|list|map)<(.+?)(?:,(\d+))?>", kind)
    if not match:
        return "", "", 0
    return "inline" if match[1] == "list" and match[3] else match[1], match[2], int(match[3] or 0)


class Layout:
    def __init__(self, types: dict[str, NamedType]) -> None:
        self.types = types
        for named in types.values():
            self._check(named)

    def _check(self, named: NamedType) -> None:
        """The stored offsets and size must be those that the rules of alignment give."""
        end = self.size(named.integer) if named.integer else 4 if named.kind == UNION else 0
        for field in named.fields:
            if field.type:
                expected = (max(4, self.alignment(named.name)) if named.kind == UNION
                            else round_up(end, self.alignment(field.type)))
                require(field.offset == expected, f"{named.name}.{field.name} is misplaced")
                end = max(end, field.offset + self.size(field.type))
        size = round_up(end, self.alignment(named.name)) or (0 if named.role else 1)
        require(named.size == size, f"{named.name} has the wrong size")

    def scalar(self, kind: str) -> str:
        """The integer of an enum or flags, and any other type as it is."""
        named = self.types.get(kind)
        return named.integer if named and named.kind in (ENUM, FLAGS) else kind

    def alignment(self, kind: str) -> int:
        container, item, _ = split(kind)
        if container in ("array", "inline"):
            return max(self.alignment(item), 4 if container == "inline" else 1)
        named = self.types.get(kind)
        if named and named.kind in (STRUCT, UNION):
            return max([4 if named.kind == UNION else 1]
                       + [self.alignment(field.type) for field in named.fields if field.type])
        return 4 if kind == "entity" else self.size(kind)

    def size(self, kind: str) -> int:
        container, item, count = split(kind)
        if container == "array":
            return count * self.size(item)
        if container == "inline":
            return round_up(self.alignment(kind) + count * self.size(item), self.alignment(kind))
        if kind in NUMBERS:
            return struct.calcsize("<" + NUMBERS[kind])
        return 8 if container or kind in (*TEXTS, "entity") else self.types[kind].size

    def members(self, kind: str, data: bytes, at: int) -> list[tuple[str, str, int]]:
        """The name, type and offset of each item, field or active case that lies in a value."""
        container, item, count = split(kind)
        if container == "inline":
            require(number("u32", data, at) <= count, "a list is over its capacity")
            count, at = number("u32", data, at), at + self.alignment(kind)
        if container:
            return [("", item, at + index * self.size(item)) for index in range(count)]
        fields = self.types[kind].fields
        if self.types[kind].kind == UNION:
            tag = number("u32", data, at)
            fields = [fields[tag - 1]] if tag else []
        return [(field.name, field.type, at + field.offset) for field in fields]

    def leaves(self, kind: str, data: bytes, at: int = 0) -> Iterator[tuple[str, int]]:
        """The type and offset of each number, handle, entity, size and tag that is in use."""
        container, named = split(kind)[0], self.types.get(self.scalar(kind))
        if container not in ("array", "inline") and not named:
            yield kind, at
            return
        if container == "inline" or named and named.kind == UNION:
            yield "u32", at
        for _, member, offset in self.members(kind, data, at):
            if member:
                yield from self.leaves(member, data, offset)

    def checked(self, kind: str, data: bytes) -> bytes:
        """`data`, once all of it that is not in use has proved to be zero."""
        unused = bytearray(data)
        for leaf, at in self.leaves(kind, data):
            unused[at:at + self.size(leaf)] = bytes(self.size(leaf))
        require(not any(unused), f"unused bytes of {kind} are not zero")
        return data

    def renumbered(self, kind: str, data: bytes, base: int) -> bytearray:
        """A callee's value, with the caller's numbers for its entities."""
        result = bytearray(data)
        for leaf, at in self.leaves(kind, data):
            if leaf == "entity" and number("u64", data, at):
                struct.pack_into("<I", result, at, base + number("u32", data, at))
        return result
