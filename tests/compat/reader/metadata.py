"""The records of the metadata. A type is held as its expression, and not as an index."""

from typing import NamedTuple, Optional

from container import Cursor, require

ENUM, FLAGS, STRUCT, UNION = range(20, 24)
Range = tuple[Optional[float], Optional[float]]


class Field(NamedTuple):
    name: str
    type: str
    offset: int
    range: Range


class NamedType(NamedTuple):
    name: str
    kind: int
    role: int
    storage: int
    size: int
    integer: str
    fields: list[Field]
    enumerators: list[tuple[str, int]]


class Parameter(NamedTuple):
    name: str
    type: str
    range: Range


class Part(NamedTuple):
    source: int
    offset: int
    type: str


class Constraint(NamedTuple):
    part: Part
    range: Range
    owner: str


class Draw(NamedTuple):
    key: int
    later: int


class Formula(NamedTuple):
    type: str
    written: int
    steps: list[float | Part | Draw | int]  # An int is an operation on the stack.
    weights: list[float]
    default_of: list[Part]


class OldNames(NamedTuple):
    prefab: list[str]
    parameters: list[tuple[str, str]]
    entities: list[tuple[str, int]]


class Signature(NamedTuple):
    """What the metadata says of a buffer."""
    flat: bool
    parameters: list[Parameter]
    constraints: list[Constraint]
    formulas: list[Formula]
    old_names: OldNames


class Metadata:
    def __init__(self, data: Cursor, version: int) -> None:
        self._data, self.format = data, version
        self.types = {named.name: named for named in data.many(self._named_type)}
        self.references = data.many(data.text)
        self.texts = data.many(data.text)
        self.lists = data.many(lambda: (self._type(), data.number("I")))
        self.signatures = data.many(self._signature)
        self.prefabs = dict(data.many(lambda: (data.text(), data.number("I"))))
        self.needs = dict(data.many(self._fingerprint) if version > 1 else [])
        self.gives = dict(data.many(self._fingerprint) if version > 1 else [])
        self.removed = data.many(data.text) if version > 1 else []
        data.finish()
        for names in (list(self.types), list(self.prefabs), self.removed):
            require(names == sorted(names), "names are not sorted")
        for keys in (list(self.needs), list(self.gives)):
            require(keys == sorted(keys), "fingerprints are not sorted")

    def _type(self) -> str:
        return self.references[int(self._data.number("I"))]

    def _bound(self) -> Optional[float]:
        tag = self._data.number("B")
        return self._data.number("qQd"[tag - 1]) if tag else None

    def _range(self) -> Range:
        return self._bound(), self._bound()

    def _part(self) -> Part:
        return Part(self._data.number("I"), self._data.number("I"), self._type())

    def _fingerprint(self) -> tuple[tuple[int, str], int]:
        return (self._data.number("B"), self._data.text()), self._data.number("Q")

    def _named_type(self) -> NamedType:
        data = self._data
        name, (kind, role, storage, size), integer = data.text(), data.numbers("3BI"), data.text()
        fields = data.many(lambda: Field(data.text(), data.text(), data.number("I"), self._range()))
        enumerators = data.many(lambda: (data.text(), data.number("Q")))
        return NamedType(name, kind, role, storage, size, integer, fields, enumerators)

    def _step(self) -> float | Part | Draw | int:
        operation: int = self._data.number("B")
        if operation == 0:
            return float(self._data.number("d"))
        if operation == 1:
            return self._part()
        return Draw(*self._data.numbers("2Q")) if operation == 2 else operation

    def _formula(self) -> Formula:
        data = self._data
        return Formula(self._type(), data.number("I"), data.many(self._step),
                       data.many(lambda: float(data.number("d"))), data.many(self._part))

    def _signature(self) -> Signature:
        data = self._data
        flat = data.number("B") == 1
        parameters = data.many(lambda: Parameter(data.text(), self._type(), self._range()))
        constraints = data.many(lambda: Constraint(self._part(), self._range(), data.text()))
        if self.format == 1:
            return Signature(flat, parameters, constraints, [], OldNames([], [], []))
        formulas = data.many(self._formula)
        old_names = OldNames(data.many(data.text), data.many(lambda: (data.text(), data.text())),
                             data.many(lambda: (data.text(), data.number("I"))))
        return Signature(flat, parameters, constraints, formulas, old_names)
