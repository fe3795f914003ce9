"""The two ways to put a node's rows in a column's order: histograms and sorted lists.

A histogram costs a step per bin, however few rows there are, so large nodes use histograms.
A small node sorts its rows once, and its descendants inherit the order.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic, overload

from .coding import Table
from .compiling import loop, step


def add_pair(pairs: np.ndarray, index: int, total: float, weight: float) -> None:
    pairs[index].total += total
    pairs[index].weight += weight


@intrinsic
def _add_as_vector(_: Any, pair: Any, total: Any, weight: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        both = ir.VectorType(ir.DoubleType(), 2)
        addend = ir.Constant(both, None)
        for lane in range(2):
            addend = builder.insert_element(addend, arguments[1 + lane], ir.IntType(32)(lane))
        address = builder.bitcast(arguments[0], both.as_pointer())
        builder.store(builder.fadd(builder.load(address, align=8), addend), address, align=8)

    return types.void(pair, total, weight), build


@overload(add_pair, jit_options={"_nrt": False, "forceinline": True})
def _compiled_add_pair(pairs, index, total, weight) -> Callable[..., None]:  # type: ignore[no-untyped-def]
    """`add_pair` as one two-lane addition, which numba does not find by itself."""
    return lambda pairs, index, total, weight: _add_as_vector(pairs[index], total, weight)


@loop
def fill_histogram(
    histogram: np.ndarray,
    rows: np.ndarray,
    pairs: np.ndarray,
    row_codes: np.ndarray,
    offsets: np.ndarray,
) -> None:
    """Add up the rows' pairs by bin, and their number too if the histogram has room for it."""
    n_columns = row_codes.shape[1]
    for index in range(len(histogram)):
        histogram[index].total = histogram[index].weight = 0.0
    for row in rows:
        total, weight, codes = pairs[row].total, pairs[row].weight, row_codes[row]
        for column in range(n_columns):
            add_pair(histogram, offsets[column] + codes[column], total, weight)
    counts = histogram[offsets[n_columns] :]
    if len(counts):
        for row in rows:
            for column in range(n_columns):
                counts[offsets[column] + row_codes[row, column]].weight += 1.0


@step
def subtract_histogram(parent: np.ndarray, child: np.ndarray, shift: float) -> None:
    """Turn a parent's histogram into the other child's. `child`'s centre is `shift` higher."""
    for index in range(len(parent)):
        total, weight = child[index].total, child[index].weight
        add_pair(parent, index, -total - shift * weight, -weight)


@step
def list_occupied(histogram: np.ndarray, found: np.ndarray) -> int:
    count = np.uint32(0)
    for index in range(len(histogram)):
        found[count] = index
        count = np.uint32(count + (histogram[index].weight > 0))
    return np.int64(count)


@step
def sort_rows(
    table: Table, rows: np.ndarray, lists: np.ndarray, start: int, places: np.ndarray
) -> None:
    """List a node's rows in each column's order, by counting."""
    for column in range(len(lists)):
        codes, ordered = table.codes[column], lists[column]
        n_bins = np.int64(table.offsets[column + 1] - table.offsets[column])
        for code in range(n_bins):
            places[code] = 0
        for row in rows:
            places[codes[row]] += 1
        place = start
        for code in range(n_bins):
            count = np.int64(places[code])
            places[code] = place
            place += count
        for row in rows:
            code = codes[row]
            slot = places[code]
            ordered[slot] = row
            places[code] = slot + 1


@step
def partition(rows: np.ndarray, goes_left: np.ndarray, spare: np.ndarray) -> int:
    """Move the rows that go left to the front, keeping the order on both sides."""
    n_left = n_right = np.uint64(0)
    for row in rows:
        # Writing to both sides is quicker than a branch that the processor cannot predict.
        rows[n_left] = spare[n_right] = row
        left = np.uint64(goes_left[row])
        n_left += left
        n_right += np.uint64(1) - left
    right = rows[n_left:]
    for index in range(len(right)):
        right[index] = spare[index]
    return np.int64(n_left)
