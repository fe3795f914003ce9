"""A table as a CSV file that a spreadsheet opens safely."""

import os
import tempfile
from pathlib import Path

import pandas as pd


def save_table(table: pd.DataFrame, path: str | os.PathLike, *, overwrite: bool = False) -> None:
    """Write `table` as CSV. An existing file raises FileExistsError, unless `overwrite=True`.

    Text that a spreadsheet would run as a formula, such as =1+1, gets an apostrophe in front.
    """
    file = Path(path).expanduser()
    if file.exists() and not overwrite:
        raise FileExistsError(f"{file} exists. Choose another name, or pass overwrite=True.")
    if not file.parent.is_dir():
        raise FileNotFoundError(f"There is no folder {file.parent.absolute()}.")
    safe = table.convert_dtypes()  # or one gap would make every 3 a 3.0
    for name in table.select_dtypes([object, "string", "category"]):
        safe[name] = table[name].map(_as_text)
    # A full disk must not leave half a file in place of the old one.
    with tempfile.TemporaryDirectory(dir=file.parent, prefix=".saving") as folder:
        draft = Path(folder, file.name)
        # Without the byte-order mark, Excel garbles every accent.
        safe.rename(columns=_as_text).to_csv(draft, index=False, encoding="utf-8-sig")
        draft.replace(file)


def _as_text(cell: object) -> object:
    is_formula = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if is_formula else cell
