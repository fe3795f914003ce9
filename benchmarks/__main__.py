"""Run the engine's benchmarks and print Markdown tables: times, with test R² in brackets."""

import argparse
import warnings

from course_utils.engine.warm_up import warm_up

from . import against_peers, against_sklearn

PARTS = {
    part.__name__: part
    for part in (
        against_sklearn.reference,
        against_sklearn.sweep,
        against_sklearn.large,
        against_sklearn.shapes,
        against_sklearn.compiling,
        against_peers.peers,
        against_peers.million,
    )
}

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; all if none is named")
names = parser.parse_args().parts or PARTS
if unknown := set(names) - set(PARTS):
    parser.error(f"no such part: {', '.join(unknown)}")
warnings.simplefilter("ignore", UserWarning)  # the peers' remarks would break up the tables
warm_up()
for name in names:
    PARTS[name]()
