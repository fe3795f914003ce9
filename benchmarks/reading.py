"""Time `read_table` against plain pandas on clean files, and measure the memory each takes.

Each reading runs in a fresh process, so that its peak memory is its own. Unix only.
"""

import argparse
import resource
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pandas as pd

from course_utils import read_table

from .harness import best_time, clock, heading, row


def flats(n_rows):
    """An ID, text, a date, a boolean, whole numbers and three decimals, one with gaps."""
    rng = np.random.default_rng(0)
    return pd.DataFrame(
        {
            "id": np.arange(n_rows),
            "district": rng.choice([f"District {letter}" for letter in "ABCDEFGH"], n_rows),
            "listed": np.datetime64("2020-01-01") + rng.integers(0, 2000, n_rows),
            "lift": rng.random(n_rows) < 0.5,
            "rooms": rng.integers(1, 7, n_rows),
            "area": rng.uniform(20, 200, n_rows).round(1),
            "distance": np.where(rng.random(n_rows) < 0.1, np.nan, rng.random(n_rows).round(6)),
            "price": rng.uniform(5e4, 9e5, n_rows).round(2),
        }
    )


def write(kind, n_rows, path):
    table = flats(n_rows)
    if kind == "xlsx":
        return table.to_excel(path, index=False)
    if kind == "CSV, every time distinct":
        table["listed"] = np.datetime64("2020-01-01T00:00:00") + 61 * np.arange(n_rows)
    table.to_csv(path, index=False, **KINDS[kind])


KINDS = {
    "CSV": {},
    "CSV, decimal commas": {"sep": ";", "decimal": ","},
    "CSV, every time distinct": {},
    "xlsx": {},
}


def plain(kind, path):
    """pandas, told all that `read_table` has to find out."""
    if kind == "xlsx":
        return pd.read_excel(path, engine="calamine")
    return pd.read_csv(path, parse_dates=["listed"], **KINDS[kind])


def peak_megabytes():
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6


def measure(ours, kind, path):
    before = peak_megabytes()
    seconds = best_time(lambda: read_table(path) if ours else plain(kind, path), most=3)
    return seconds, peak_megabytes() - before


def in_fresh_process(work, *arguments):
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.reading", description=__doc__)
    parser.add_argument("rows", nargs="*", type=int, default=[100_000, 1_000_000])
    sizes = parser.parse_args().rows
    heading("Reading", "file", "rows", "size", "pandas", "read_table", "time", "memory")
    with tempfile.TemporaryDirectory() as folder:
        for kind in KINDS:
            path = Path(folder, "table.xlsx" if kind == "xlsx" else "table.csv")
            # A workbook of a million such rows is past the size limit once unpacked.
            for n_rows in [size // 10 for size in sizes] if kind == "xlsx" else sizes:
                in_fresh_process(write, kind, n_rows, path)
                both = [in_fresh_process(measure, ours, kind, path) for ours in (False, True)]
                row(
                    kind,
                    f"{n_rows:,}",
                    f"{path.stat().st_size / 1e6:.1f} MB",
                    *(f"{clock(seconds)}, {memory:.0f} MB" for seconds, memory in both),
                    *(
                        f"{ours / max(theirs, 1e-3):.1f}×"
                        for theirs, ours in zip(*both, strict=True)
                    ),
                )


if __name__ == "__main__":
    main()
