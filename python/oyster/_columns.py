"""Arrays, sparse matrices and frames as the library's columns."""

from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import issparse

#: An array, a sparse matrix in CSC form, or a frame of pandas or Polars.
Table: TypeAlias = Any
Column: TypeAlias = (
    tuple[str, NDArray[np.float64]] | tuple[str, list[str], NDArray[np.int64], NDArray[np.int64]]
)

_NUMBERS = {"integer", "floating", "mixed-integer-float", "decimal", "empty"}


def is_frame(table: object) -> bool:
    return hasattr(table, "columns") and hasattr(table, "dtypes")


def columns(table: Table, wanted: Iterable[tuple[int, str]]) -> list[Column]:
    """Those at these positions, under these names."""
    if isinstance(table, np.ndarray) and table.dtype.kind in "fiu":
        return [(name, table[:, position].astype(np.float64)) for position, name in wanted]
    return [_column(name, _series(table, position)) for position, name in wanted]


def _series(table: Table, position: int) -> pd.Series:
    if isinstance(table, pd.DataFrame):
        return table.iloc[:, position]
    if issparse(table):
        return pd.Series(table[:, [position]].toarray().ravel())
    if isinstance(table, np.ndarray):
        return pd.Series(table[:, position])
    own = table.to_series(position)
    return pd.Series(own.to_numpy() if own.dtype.is_numeric() else own.to_list())


def _column(name: str, series: pd.Series) -> Column:
    if pd.api.types.infer_dtype(series) in _NUMBERS:
        return name, series.to_numpy(dtype=np.float64, na_value=np.nan)
    # Each item of a list is a value of its row.
    cells = (
        series.reset_index(drop=True).explode()
        if series.dtype.kind == "O"
        else series.reset_index(drop=True)
    )
    codes, values = pd.factorize(cells)
    return (
        name,
        [str(own) for own in values],
        cells.index.to_numpy(np.int64),
        codes.astype(np.int64),
    )
