"""What a save holds beside its entities: the commands of its details, and its tables."""

from typing import NamedTuple

from bundle import NO_ENTITY, Buffer, Bundle, Flat, Operation
from container import Cursor, require
from layout import number
from spawn import spawn

DETAILS = "(details of a save)"
RETIRED = 0x7FFFFFFF
Handle = tuple[int, int]


class Call(NamedTuple):
    prefab: str
    version: Buffer
    arguments: dict[int, bytes]


class Instance(NamedTuple):
    call: Call
    parent: Handle
    seed: int
    entities: list[Handle]


class Tables(Cursor):
    def word(self) -> int:
        return int(self.number("I"))

    def words(self) -> list[int]:
        return self.many(self.word, "I")

    def handle(self) -> Handle:
        return self.word(), self.word()

    def name(self) -> str:
        return bytes(self.words()).decode("utf-8")

    def slots(self) -> set[int]:
        return {32 * index + bit for index, word in enumerate(self.words())
                for bit in range(32) if word >> bit & 1}

    def instance(self, call: Call) -> Instance:
        flat = call.version.content
        assert isinstance(flat, Flat)
        return Instance(call, self.handle(), self.number("Q"), [self.handle() for _ in flat.names])


class Save:
    def __init__(self, bundle: Bundle) -> None:
        require(list(bundle.metadata.prefabs) == [DETAILS, "World"], "not a save")
        self.world = spawn(bundle, bundle.prefab("World"))
        self.next_events: list[tuple[int, str, bytes]] = []
        self.singletons: dict[str, bytes] = {}
        self._read_tables(*self._read_details(bundle))
        self._check_slots()

    def _read_details(self, bundle: Bundle) -> tuple[Tables, list[Call]]:
        commands = bundle.prefab(DETAILS).content
        assert isinstance(commands, list)
        require(commands[0].number == len(self.world.entities), "the details are another world's")
        bound, prefab, words = NO_ENTITY, "", bytearray()
        arguments: dict[int, bytes] = {}
        calls: list[Call] = []
        for command in commands:
            kind, data, _ = command.operand
            is_extension = command.operation == Operation.EXTENSION
            match bundle.text(command.extra) if is_extension else command.operation:
                case Operation.BIND:
                    bound = command.number
                case Operation.RAISE:
                    self.next_events.append((bound, kind, data))
                case Operation.ARGUMENT:
                    arguments[command.number] = data
                case Operation.CALL:
                    calls.append(Call(prefab, bundle.buffers[command.number], arguments))
                    arguments = {}
                case "singleton":
                    self.singletons[kind] = data
                case "prefab":
                    prefab = bundle.text(number("u64", data))
                case "tables":
                    words += data
                case other:
                    require(other == Operation.RESERVE, "an unknown command in the details")
        return Tables(bytes(words)), calls

    def _read_tables(self, tables: Tables, calls: list[Call]) -> None:
        require(tables.word() == 1, "unknown version of the tables")
        self.next_seed, self.first_generation, self.events_were_carried = tables.numbers("Q2I")
        self.generations = tables.words()
        self.free = tables.words()
        self.live = tables.words()
        self.dead = tables.many(tables.handle, "I")
        self.disabled = tables.words()
        origins = Tables(tables.take(8 * tables.word()))
        self.instances = [origins.instance(call) for call in calls]
        origins.finish()
        self.seen = dict(tables.many(lambda: (tables.name(), tables.many(tables.slots, "I")), "I"))
        self.own_singletons = dict(tables.many(lambda: (tables.name(), tables.words()), "I"))
        filling = tables.rest()
        require(len(filling) < 1024 and not any(filling), "words are left over")

    def _check_slots(self) -> None:
        names = ["", *(f"{slot}v{self.generations[slot]}" for slot in self.live),
                 *(f"dead_{slot}v{generation}" for slot, generation in self.dead)]
        require(names == [entity.name for entity in self.world.entities], "names are not handles")
        others = set(range(1, len(self.generations))) - {*self.free, *self.live}
        require(all(self.generations[slot] == RETIRED for slot in others), "a slot is lost")
