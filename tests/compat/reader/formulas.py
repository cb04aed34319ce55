"""Works out a buffer's sources from its arguments and its seed. A failure is held as NaN."""

import math
import operator
import struct
from ctypes import c_float
from itertools import accumulate
from typing import Callable

from bundle import Buffer
from container import Refused, require
from layout import NUMBERS, Layout, number
from metadata import Constraint, Draw, Formula, Part


def nearest(x: float) -> int:
    whole = math.trunc(x)
    return whole + int(math.copysign(1, x)) if abs(x - whole) >= 0.5 else whole


def flushed(x: float) -> float:
    return 0 if abs(x) < 1e-12 else x


def clamp(x: float, low: float, high: float) -> float:
    return min(max(x, low), high) if low <= high else math.nan


AND, OR, CLAMP = 26, 27, 28
OPERATIONS: list[Callable[..., float]] = [
    operator.neg, operator.not_, abs, math.floor, math.ceil, nearest, math.sqrt,
    lambda x: flushed(math.sin(x)), lambda x: flushed(math.cos(x)),
    operator.add, operator.sub, operator.mul, operator.truediv, operator.mod, math.pow, min, max,
    operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge,
    lambda a, b: bool(a and b), lambda a, b: bool(a or b), clamp]


def draw(step: Draw, seed: int) -> float:
    x = (step.key + (seed + step.later) * 0x9E3779B97F4A7C15) % 2**64
    x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9 % 2**64
    x = (x ^ x >> 27) * 0x94D049BB133111EB % 2**64
    return ((x ^ x >> 31) >> 11) / 2**53


def seeds_used(formulas: list[Formula]) -> int:
    return max((step.later + 1 for formula in formulas for step in formula.steps
                if isinstance(step, Draw)), default=0)


def operate(operation: int, operands: list[float]) -> float:
    first = operands[0]
    if operation in (AND, OR) and not math.isnan(first) and bool(first) == (operation == OR):
        return float(bool(first))
    if any(map(math.isnan, operands)):
        return math.nan
    try:
        return float(OPERATIONS[operation - 3](*operands))
    except (ArithmeticError, ValueError):
        return math.nan


def last_number(formula: Formula, layout: Layout, sources: list[bytes], seed: int) -> float:
    stack: list[float] = []
    for step in formula.steps:
        if isinstance(step, Part):
            x = number(layout.scalar(step.type), sources[step.source], step.offset)
            x = math.nan if isinstance(x, int) and abs(x) > 2**53 else x
        elif isinstance(step, Draw):
            x = draw(step, seed)
        elif isinstance(step, int):
            count = 1 if step < 12 else 2 if step < CLAMP else 3
            x = operate(step, stack[-count:])
            del stack[-count:]
        else:
            x = step
        stack.append(x + 0.0 if math.isfinite(x) else math.nan)  # Adding 0 turns -0 into 0.
    require(len(stack) == 1 and not math.isnan(stack[0]), "a formula fails")
    return stack[0]


def choose(weights: list[float], x: float) -> int:
    sums = list(accumulate(weights))
    return next((index for index, so_far in enumerate(sums) if so_far > x * sums[-1]),
                max(index for index, weight in enumerate(weights) if weight))


def stored_as(kind: str, x: float) -> bytes:
    if kind not in ("f32", "f64", "bool"):
        x = nearest(x)
        require(abs(x) <= 2**53, "a result is beyond 2^53")
    try:
        return struct.pack("<" + NUMBERS[kind], x)
    except (struct.error, OverflowError) as error:
        raise Refused(f"{x} does not fit {kind}") from error


def check(constraint: Constraint, layout: Layout, source: bytes) -> None:
    for leaf, at in layout.leaves(constraint.part.type, source, constraint.part.offset):
        if leaf in NUMBERS:
            low, high = (c_float(bound).value if bound and leaf == "f32" else bound
                         for bound in constraint.range)
            x = number(leaf, source, at)
            require((low is None or x >= low) and (high is None or x <= high),
                    f"outside the range of {constraint.owner}")


def work_out(buffer: Buffer, layout: Layout, arguments: dict[int, bytes], base: int,
             seed: int) -> list[bytes]:
    signature = buffer.signature
    sources = [arguments.get(index, bytes(layout.renumbered(parameter.type, default, base)))
               for index, (parameter, default)
               in enumerate(zip(signature.parameters, buffer.defaults))]
    for formula, choices in zip(signature.formulas, buffer.choices):
        if formula.default_of and formula.default_of[0].source in arguments:
            source, offset, kind = formula.default_of[0]
            sources.append(sources[source][offset:offset + layout.size(kind)])
            continue
        x = last_number(formula, layout, sources, seed)
        if choices:
            choice = choices[choose(formula.weights, x)]
            sources.append(bytes(layout.renumbered(formula.type, choice, base)))
        else:
            sources.append(stored_as(formula.type, x))
    for constraint in signature.constraints:
        check(constraint, layout, sources[constraint.part.source])
    return sources
