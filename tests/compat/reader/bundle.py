"""A whole file, with its streams cut into shared lists and buffers, and a stack of layers."""

import struct
from collections import Counter
from enum import IntEnum
from typing import NamedTuple

from container import Cursor, read_body, read_sources, require
from layout import Layout, round_up, split
from metadata import Metadata, Part, Signature

NO_ENTITY = 0xFFFFFFFF


class Operation(IntEnum):
    RESERVE, BIND, NAME, ADD, SET, REMOVE, DESTROY, SET_PARENT = range(8)
    PATCH, RAISE, EXTENSION, ARGUMENT, CALL = range(9, 14)


WITH_VALUE = Operation.ADD, Operation.SET, Operation.RAISE, Operation.EXTENSION, Operation.ARGUMENT


class Value(NamedTuple):
    type: str
    data: bytes
    patches: list[tuple[int, Part]]


class Command(NamedTuple):
    operation: Operation
    offset: int
    number: int
    type: int
    extra: int
    operand: Value  # Untyped for a name, and for a call's base and seed.


class Flat(NamedTuple):
    components: list[list[Value]]  # By entity, as are the names.
    names: list[str]
    links: list[tuple[int, int]]
    events: list[tuple[int, Value]]


class Buffer(NamedTuple):
    signature: Signature
    defaults: list[bytes]
    choices: list[list[bytes]]
    content: Flat | list[Command]


class Bundle:
    def __init__(self, data: bytes) -> None:
        file = Cursor(data)
        version, metadata, self._streams = read_body(file)
        self.metadata = Metadata(metadata, version)
        self.layout = Layout(self.metadata.types)
        self.lists = [self._shared_list(*entry) for entry in self.metadata.lists]
        self.buffers = [self._buffer(signature) for signature in self.metadata.signatures]
        self._streams.finish()
        self.sources = read_sources(file) if version > 1 and file.at < len(data) else []
        file.finish()

    def prefab(self, name: str) -> Buffer:
        return self.buffers[int(self.metadata.prefabs[name])]

    def text(self, handle: int) -> str:
        return self.metadata.texts[handle - 1] if handle else ""

    def _values(self, kind: str, count: int) -> list[bytes]:
        size = self.layout.size(kind)
        piece = Cursor(self._streams.take(count * size))
        return [self.layout.checked(kind, piece.take(size)) for _ in range(count)]

    def _shared_list(self, kind: str, count: int) -> list[tuple[str, bytes]]:
        """Each item with its key, which is empty in a list."""
        container, item, _ = split(kind)
        size = self.layout.size(item)
        if container == "list":
            return [("", value) for value in self._values(item, count)]
        piece = Cursor(self._streams.take(count * round_up(8 + size, 8)), unit=8)
        return [(self.text(piece.number("Q")), self.layout.checked(item, piece.take(size)))
                for _ in range(count)]

    def _buffer(self, signature: Signature) -> Buffer:
        defaults = [self._values(each.type, 1)[0] for each in signature.parameters]
        choices = [self._values(each.type, len(each.weights)) for each in signature.formulas]
        if signature.flat:
            return Buffer(signature, defaults, choices, self._flat())
        return Buffer(signature, defaults, choices, self._commands())

    def _column(self, rows: int) -> list[Value]:
        reference, count, patches = self._streams.numbers("3I")
        kind = self.metadata.references[reference]
        size = self.layout.size(kind)
        require(count and rows % count == 0, "a column's values do not divide its rows")
        values = [Value(kind, data, []) for data in self._values(kind, count)]
        for _ in range(patches):
            offset, source, start, reference = self._streams.numbers("4I")
            part = Part(source, start, self.metadata.references[reference])
            values[offset // size].patches.append((offset % size, part))
        return values * int(rows // count)

    def _flat(self) -> Flat:
        streams = self._streams
        entities, blocks, link_count, event_count, names_size = streams.numbers("4IQ")
        components: list[list[Value]] = [[] for _ in range(entities)]
        placed: list[int] = []
        for _ in range(blocks):
            rows, columns = streams.numbers("2I")
            numbers = streams.numbers(f"{rows}I")
            placed += numbers
            for _ in range(columns):
                for entity, value in zip(numbers, self._column(rows)):
                    components[entity].append(value)
        require(sorted(placed) == list(range(entities)), "an entity is not in exactly one block")
        links = [(child, parent) for child, parent
                 in struct.iter_unpack("<2I", streams.take(8 * link_count))]
        events = [(streams.number("I"), self._column(1)[0]) for _ in range(event_count)]
        *names, last = (streams.take(names_size).decode("utf-8") or "/" * entities).split("/")
        require(len(names) == entities and not last, "not one name for each entity")
        return Flat(components, names, links, events)

    def _commands(self) -> list[Command]:
        streams, references = self._streams, self.metadata.references
        commands: list[Command] = []
        for _ in range(streams.number("Q")):
            code, offset, number, reference, extra = streams.numbers("2H3I")
            operation, kind, data = Operation(code), "", b""
            if operation == Operation.PATCH:
                part = Part(number, extra, references[reference])
                commands[-1].operand.patches.append((offset, part))
                continue
            if operation in WITH_VALUE:
                kind = references[extra if operation == Operation.SET else reference]
                data = self._values(kind, 1)[0]
            elif operation == Operation.NAME:
                data = streams.take(number)
            elif operation == Operation.CALL:
                data = streams.take(4) + streams.take(8 if offset == 1 else 0)
            operand = Value(kind, data, [])
            commands.append(Command(operation, offset, number, reference, extra, operand))
        return commands


def stack(bundles: list[Bundle]) -> dict[str, Bundle]:
    """The bundle that supplies each prefab, once all are loaded in this order."""
    prefabs: dict[str, Bundle] = {}
    given: Counter[tuple[int, str]] = Counter()
    for bundle in bundles:
        metadata = bundle.metadata
        for key, value in metadata.needs.items():
            is_dropped_field = key[0] == 4 and given[key] == 0
            require(given[key] == value or is_dropped_field, f"the layer is stale: {key[1]}")
        for name in (*metadata.removed, *(prefabs.keys() & metadata.prefabs.keys())):
            require(metadata.needs.get((0, name)), f"another bundle has {name}")
            prefabs.pop(name, None)
        prefabs.update(dict.fromkeys(metadata.prefabs, bundle))
        for key, value in metadata.gives.items():
            given[key] = (given[key] + value) % 2**64 if key[0] in (2, 3) else value
    return dict(sorted(prefabs.items()))
