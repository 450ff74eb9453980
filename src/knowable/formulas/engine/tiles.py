"""Runs steps tile by tile, so that what they hand one another stays in the processor's cache.

The entities' histories lie end to end on a tape, a slot for each date. A date without a row is an empty slot,
but no run of those is longer than the widest window. A tile is a stretch of the tape, with the look-back of
its first row before it.
"""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from knowable.compiling import compiled
from knowable.formulas.engine.groups import Indices, in_shares
from knowable.formulas.engine.panel import Panel
from knowable.formulas.engine.pointers import MAX_INPUTS, MAX_NUMBERS, address_of, call, doubles_at
from knowable.formulas.engine.steps import Step, Stored, Stream, sources_in_tile
from knowable.formulas.tree import bottom_up

Floats = NDArray[np.float64]
TILE = 2048  # slots
LINE = 8  # values in a cache line
# An instruction is a kernel's address, LOAD or STORE; the column that those two use; and the streams.
LOAD, STORE = 0, 1
ACTION, COLUMN, STREAMS = range(3)


def fill(
    out: NDArray,
    outputs: Sequence[Stream],
    stored: Mapping[Stored, Floats],
    panel: Panel,
    wanted: NDArray[np.bool_],
    widest: int,
) -> None:
    """Writes each output's values on the wanted rows into its row of `out`."""
    code = _Code(outputs, stored)
    back = code.look_back
    rows, slots, wanted_slots = np.empty((3, panel.size), np.int64)
    kept = _lay_out(panel.entities, panel.dates, wanted, back, widest, rows, slots, wanted_slots)
    rows, slots, wanted_slots = (
        rows[panel.size - kept :], slots[panel.size - kept :], wanted_slots[panel.size - out.shape[1] :],
    )  # fmt: skip
    tile = max(TILE, 4 * back + 1)
    margin = LINE * math.ceil(back / LINE)  # before each register, for reads that no wanted value depends on
    stride = margin + LINE * math.ceil(tile / LINE)

    def run(start: int, stop: int) -> None:
        registers = np.full(code.registers * stride + LINE, np.nan)
        first = registers.ctypes.data + -registers.ctypes.data % (8 * LINE) + 8 * margin
        table = np.column_stack([code.actions, first + 8 * (code.places * stride - code.shifts)])
        _run(table, code.numbers, rows, slots, wanted_slots, start, stop, back, tile, out)

    in_shares(run, out.shape[1], panel.threads)


class _Code:
    """The steps in order, each with a register that is used again as soon as its values are not needed."""

    def __init__(self, outputs: Sequence[Stream], stored: Mapping[Stored, Floats]) -> None:
        stores = [Step(fill, (stream,), (position,), 0) for position, stream in enumerate(outputs)]
        steps = list(bottom_up(stores, sources_in_tile))
        last_reader = {source: step for step in steps for source in sources_in_tile(step)}
        self.actions = np.zeros((len(steps), STREAMS), np.int64)
        self.places, self.shifts = np.zeros((2, len(steps), 1 + MAX_INPUTS), np.int64)
        self.numbers = np.zeros((len(steps), MAX_NUMBERS))
        self.registers = 0
        register: dict[Step | Stored, int] = {}
        back: dict[Step | Stored, int] = {}
        free: list[int] = []
        for i, step in enumerate(steps):
            if not free:
                free.append(self.registers)
                self.registers += 1
            self.places[i] = register[step] = free.pop()
            back[step] = 0
            if isinstance(step, Stored):
                self.actions[i] = LOAD, stored[step].ctypes.data
                continue
            if step.kernel is fill:
                self.actions[i] = STORE, step.numbers[0]
                free.append(register[step])
            else:
                self.actions[i, ACTION] = address_of(step.kernel, len(step.inputs))
                self.numbers[i, : len(step.numbers)] = step.numbers
            for j, (source, shift) in enumerate(step.inputs, 1):
                self.places[i, j], self.shifts[i, j] = register[source], shift
                back[step] = max(back[step], back[source] + shift + step.reach)
            free += [register[s] for s in dict.fromkeys(sources_in_tile(step)) if last_reader[s] is step]
        self.look_back = max(back.values())


@compiled
def _lay_out(
    entities: Indices,
    dates: Indices,
    wanted: NDArray[np.bool_],
    look_back: int,
    widest: int,
    rows: Indices,
    slots: Indices,
    wanted_slots: Indices,
) -> int:
    """Fills the last three from their ends, with the rows that a wanted one can see, and counts those."""
    kept = chosen = len(dates)
    slot, entity, earliest, later = 0, -1, 0, 0
    for row in range(len(dates) - 1, -1, -1):
        date = dates[row]
        is_seen = entities[row] == entity and date >= earliest
        if not (is_seen or wanted[row]):
            continue
        slot -= 1 + min(widest, later - (date + 1 if is_seen else earliest))
        kept, later = kept - 1, date
        rows[kept], slots[kept] = row, slot
        if wanted[row]:
            chosen, entity, earliest = chosen - 1, entities[row], date - look_back
            wanted_slots[chosen] = slot
    return len(dates) - kept


@compiled
def _run(
    table: Indices,
    numbers: Floats,
    rows: Indices,
    slots: Indices,
    wanted_slots: Indices,
    start: int,
    end: int,
    look_back: int,
    tile: int,
    out: NDArray,
) -> None:
    largest = np.finfo(out.dtype).max
    while start < end:
        origin = wanted_slots[start] - look_back
        stop = min(end, _first_from(wanted_slots, origin + tile))
        size = wanted_slots[stop - 1] + 1 - origin
        first, last = _first_from(slots, origin), _first_from(slots, origin + size)
        for i in range(len(table)):
            if table[i, ACTION] == LOAD:
                register, column = doubles_at(table[i, STREAMS]), doubles_at(table[i, COLUMN])
                for slot in range(size):
                    register[slot] = math.nan
                for j in range(first, last):
                    register[slots[j] - origin] = column[rows[j]]
            elif table[i, ACTION] == STORE:
                register, target = doubles_at(table[i, STREAMS + 1]), out[table[i, COLUMN], start:stop]
                places = wanted_slots[start:stop]
                for j in range(stop - start):
                    value = register[places[j] - origin] + 0.0  # no negative zero
                    target[j] = value if abs(value) <= largest else math.nan
            else:
                streams = table.ctypes.data + i * table.strides[0] + 8 * STREAMS
                call(table[i, ACTION], streams, numbers.ctypes.data + i * numbers.strides[0], size)
        start = stop


@compiled
def _first_from(slots: Indices, slot: int) -> int:
    low, high = 0, len(slots)
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if slots[middle] < slot else (low, middle)
    return low
