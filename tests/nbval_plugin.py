"""Make nbval compare like with like. pyproject.toml loads this for every run of pytest."""

from pathlib import Path

import pytest
from nbval.plugin import IPyNbCell

from course_utils.commands.store import lasting_outputs


def pytest_configure(config):
    config.option.nbval_sanitize_with = Path(__file__).with_name("nbval_sanitize.cfg")
    config.option.nbval_current_env = True


def pytest_itemcollected(item):
    """A progress bar comes or not with the machine's speed, and is never stored."""
    if isinstance(item, IPyNbCell):
        compare = item.compare_outputs
        item.compare_outputs = lambda fresh, stored: compare(lasting_outputs(fresh), stored)


def pytest_runtest_call(item):
    """nbval would run such a cell and pass it whatever it printed."""
    if isinstance(item, IPyNbCell) and item.cell.source and item.cell.execution_count is None:
        pytest.fail("This cell has no stored output to compare with. Run `tree-course store`.")
