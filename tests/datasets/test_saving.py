import csv

import pandas as pd
import pytest

from course_utils import read_table
from course_utils.datasets.reading import EXAMPLE
from course_utils.datasets.saving import save_table


def test_a_saved_table_reads_back(tmp_path):
    table = read_table(EXAMPLE).replace("Harbour", 'Łódź, "old"')
    save_table(table, tmp_path / "out.csv")
    pd.testing.assert_frame_equal(read_table(tmp_path / "out.csv"), table)


def test_formulas_stay_text_and_numbers_stay_numbers(tmp_path):
    table = pd.DataFrame({"=A1": ["=1+1", "@x", " -y", "+z", "a=b"], "n": -1.5})
    save_table(table, tmp_path / "out.csv")
    rows = list(csv.reader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines()))
    assert [row[0] for row in rows] == ["'=A1", "'=1+1", "'@x", "' -y", "'+z", "a=b"]
    assert rows[1][1] == "-1.5" and table.iloc[0, 0] == "=1+1"


def test_a_file_is_replaced_only_on_request_and_only_whole(tmp_path, monkeypatch):
    file, table = tmp_path / "out.csv", pd.DataFrame({"a": [1]})
    file.write_text("mine")
    with pytest.raises(FileExistsError):
        save_table(table, file)

    def disk_full(_, path, **options):
        path.write_text("half")
        raise OSError("No space left")

    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr(pd.DataFrame, "to_csv", disk_full)
        save_table(table, file, overwrite=True)
    assert file.read_text() == "mine" and list(tmp_path.iterdir()) == [file]
    save_table(table, file, overwrite=True)
    assert file.read_text("utf-8-sig") == "a\n1\n"
