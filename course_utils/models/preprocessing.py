"""Text, dates and booleans into the numbers that the models take."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.compose import ColumnTransformer
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer, OrdinalEncoder


class TextNames(FunctionTransformer):
    """Renames columns before scikit-learn looks, since it refuses a mix of numbers and text."""

    def fit(self, X: Any, y: Any = None) -> "TextNames":
        return super().fit(as_table(X), y)

    def transform(self, X: Any) -> pd.DataFrame:
        return super().transform(as_table(X))


def make_preprocessor(X: Any) -> Pipeline:
    """An unfitted scikit-learn transformer that turns tables like X into DataFrames of floats.

    Numbers and booleans keep their values. Each text or category column becomes one column of
    codes, in alphabetical order. Each date becomes five columns, such as "sold (month)". A missing
    value stays NaN, and so does a category that `fit` never saw.

    Only the names and types of X's columns are used here. The categories are learned in `fit`, so
    put it in a pipeline: `make_pipeline(make_preprocessor(X), RandomForest())`.
    """
    numbers, text, dates = columns_by_kind(as_table(X))
    to_numbers = FunctionTransformer(as_numbers, feature_names_out="one-to-one")
    to_codes = make_pipeline(
        FunctionTransformer(as_text, feature_names_out="one-to-one"),
        OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=np.nan),
    )
    to_parts = FunctionTransformer(date_parts, feature_names_out=date_part_names)
    by_kind = ColumnTransformer(
        [("numbers", to_numbers, numbers), ("text", to_codes, text), ("dates", to_parts, dates)],
        verbose_feature_names_out=False,
    )
    return make_pipeline(TextNames(as_table), by_kind).set_output(transform="pandas")


def columns_by_kind(table: pd.DataFrame) -> tuple[list[str], list[str], list[str]]:
    """The names of the columns that hold numbers or booleans, text, and dates."""
    numeric = {"boolean", "decimal", "floating", "integer", "mixed-integer-float"}
    numbers, text, dates = [], [], []
    for name, column in table.items():
        kind = pd.api.types.infer_dtype(column)
        if kind in numeric or column.dtype.kind == "m":
            numbers.append(str(name))
        elif kind in {"date", "datetime", "datetime64"}:
            dates.append(str(name))
        else:
            text.append(str(name))
    return numbers, text, dates


def as_table(X: Any) -> pd.DataFrame:
    """X with a name in text for every column: ColumnTransformer takes a number for a position."""
    return X.rename(columns=str) if isinstance(X, pd.DataFrame) else pd.DataFrame(X).add_prefix("x")


def as_numbers(table: pd.DataFrame) -> pd.DataFrame:
    durations = table.select_dtypes("timedelta") / pd.Timedelta(seconds=1)
    return table.assign(**durations).astype("Float64").astype(float)


def as_text(table: pd.DataFrame) -> pd.DataFrame:
    return table.astype("str")


def date_parts(table: pd.DataFrame) -> pd.DataFrame:
    parts = []
    for name in table:
        when = pd.to_datetime(table[name]).dt.tz_localize(None)
        days = (when - pd.Timestamp("1970-01-01")).dt.total_seconds() / 86400
        parts += [days, when.dt.month, when.dt.day, when.dt.day_of_week, when.dt.hour]
    return pd.concat(parts, axis=1, keys=date_part_names(None, table)).astype(float)


def date_part_names(_: object, names: Any) -> list[str]:
    parts = ["time", "month", "day", "weekday", "hour"]
    return [f"{name} ({part})" for name in names for part in parts]
