"""Runs a buffer of either form, and gives the entities and events that it makes."""

from dataclasses import dataclass, field
from typing import Optional

from bundle import NO_ENTITY, Buffer, Bundle, Command, Flat, Operation, Value
from formulas import seeds_used, work_out
from layout import number


@dataclass
class Entity:
    name: str = ""
    parent: int = NO_ENTITY
    children: list[int] = field(default_factory=list)
    components: dict[str, bytearray] = field(default_factory=dict)
    alive: bool = True


@dataclass
class World:
    entities: list[Entity] = field(default_factory=list)
    events: list[tuple[int, str, bytes]] = field(default_factory=list)
    extensions: list[tuple[str, int, str, bytes]] = field(default_factory=list)

    def set_parent(self, child: int, parent: int) -> None:
        entity = self.entities[child]
        if entity.parent != NO_ENTITY:
            self.entities[entity.parent].children.remove(child)
        entity.parent = parent
        if parent != NO_ENTITY:
            self.entities[parent].children.append(child)

    def destroy(self, entity: int) -> None:
        self.set_parent(entity, NO_ENTITY)
        self.entities[entity].alive = False
        for child in list(self.entities[entity].children):
            self.destroy(child)


class Run:
    """One run of one buffer, whose entity 0 is the world's `base`."""

    def __init__(self, bundle: Bundle, world: World, buffer: Buffer, arguments: dict[int, bytes],
                 base: int, seed: int) -> None:
        self.bundle, self.world, self.base = bundle, world, base
        self.sources = work_out(buffer, bundle.layout, arguments, base, seed)
        self.next_seed = seed + seeds_used(buffer.signature.formulas)
        self.reserved = 0
        if isinstance(buffer.content, Flat):
            self._flat(buffer.content)
        else:
            self._commands(buffer.content)

    def _entity(self, local: int) -> int:
        return local if local == NO_ENTITY else self.base + local

    def _reserve(self, count: int) -> None:
        self.reserved += count
        entities = self.world.entities
        entities += [Entity() for _ in range(len(entities), self.base + self.reserved)]

    def _patched(self, value: Value) -> bytearray:
        data = self.bundle.layout.renumbered(value.type, value.data, self.base)
        for offset, (source, start, kind) in value.patches:
            size = self.bundle.layout.size(kind)
            data[offset:offset + size] = self.sources[source][start:start + size]
        return data

    def _flat(self, flat: Flat) -> None:
        self._reserve(len(flat.names))
        for entity, name, values in zip(self.world.entities[self.base:], flat.names,
                                        flat.components):
            entity.name = name
            entity.components = {value.type: self._patched(value) for value in values}
        for child, parent in flat.links:
            self.world.set_parent(self._entity(child), self._entity(parent))
        self.world.events += [(self._entity(source), value.type, bytes(self._patched(value)))
                              for source, value in flat.events]

    def _commands(self, commands: list[Command]) -> None:
        world, references = self.world, self.bundle.metadata.references
        bound = NO_ENTITY
        arguments: dict[int, bytes] = {}
        for command in commands:
            operand = command.operand
            data = bytes(self._patched(operand)) if operand.type else operand.data
            match command.operation:
                case Operation.RESERVE:
                    self._reserve(command.number)
                case Operation.BIND:
                    bound = self._entity(command.number)
                case Operation.NAME:
                    world.entities[bound].name = data.decode("utf-8")
                case Operation.ADD:
                    world.entities[bound].components[operand.type] = bytearray(data)
                case Operation.SET:
                    component = world.entities[bound].components[references[command.type]]
                    component[command.offset:command.offset + len(data)] = data
                case Operation.REMOVE:
                    world.entities[bound].components.pop(references[command.type], None)
                case Operation.DESTROY:
                    world.destroy(bound)
                case Operation.SET_PARENT:
                    world.set_parent(bound, self._entity(command.number))
                case Operation.RAISE:
                    world.events.append((bound, operand.type, data))
                case Operation.EXTENSION:
                    name = self.bundle.text(command.extra)
                    world.extensions.append((name, bound, operand.type, data))
                case Operation.ARGUMENT:
                    arguments[command.number] = data
                case Operation.CALL:
                    self._call(command, arguments)
                    arguments = {}

    def _call(self, command: Command, arguments: dict[int, bytes]) -> None:
        operand, has_seed = command.operand.data, command.offset == 1
        base = self._entity(number("u32", operand))
        callee = Run(self.bundle, self.world, self.bundle.buffers[command.number], arguments, base,
                     number("u64", operand, 4) if has_seed else self.next_seed)
        if not has_seed:
            self.next_seed = callee.next_seed
        for index in range(base, base + callee.reserved):
            entity = self.world.entities[index]
            if entity.alive and entity.parent == NO_ENTITY:
                self.world.set_parent(index, self._entity(command.extra))


def spawn(bundle: Bundle, buffer: Buffer, seed: int = 0,
          arguments: Optional[dict[int, bytes]] = None) -> World:
    return Run(bundle, World(), buffer, arguments or {}, 0, seed).world
