"""The incremental feature index: a sparse 0/1 matrix with a row for each fact.

Rows are only ever appended. A changed fact is a new row, and a deleted fact is a row that no scope
lists. Most rows are also held by column, so that a query reads only its own features; the newest
are scanned by row until there are enough of them to pay for rebuilding the columns.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csc_array, csr_array

from premsel.ranking.features import FEATURE_COUNT, HASH_BITS, Floats, Ints, Kind, unpack
from premsel.ranking.ragged import Column, Lists, Ragged

_SCANNED_SHARE = 1 / 32
_SCANNED_ROWS = 64


@dataclass(frozen=True)
class Matrix:
    """The index at one moment. It does not change."""

    rows: Lists
    """The columns of each row."""
    kinds: Ints
    """The kind of each column."""
    sizes: Ints
    """How many features each row has from its source text alone."""
    _column_of: Ints
    _by_column: csc_array

    def columns(self, features: Ints) -> Ints:
        """The columns of those `features` that some row has."""
        columns = self._column_of[features] - 1
        return columns[(columns >= 0) & (columns < len(self.kinds))]

    def select(self, columns: Ints) -> "Selection":
        settled, width = self._by_column.shape
        old = columns < width
        owners, items = self.rows.gather(np.arange(settled, len(self.sizes)))
        place = np.full(len(self.kinds) if len(items) else 0, -1, np.int32)
        if len(items):
            place[columns] = np.arange(len(columns))
        hits = place[items] >= 0
        return Selection(
            self._by_column[:, columns[old]], old, owners[hits] + settled, place[items[hits]], len(self.sizes)
        )


@dataclass(frozen=True)
class Selection:
    """Some columns of the matrix, ready to be multiplied from either side."""

    _settled: csc_array
    _is_settled: np.ndarray
    _new_rows: Ints
    _new_columns: Ints
    _height: int

    def column_sums(self, row_weights: Floats) -> Floats:
        sums = np.bincount(self._new_columns, row_weights[self._new_rows], len(self._is_settled))
        total = sums.astype(np.float32)
        total[self._is_settled] += self._settled.T @ row_weights[: self._settled.shape[0]]
        return total

    def row_sums(self, column_weights: Floats) -> Floats:
        sums = np.bincount(self._new_rows, column_weights[self._new_columns], self._height)
        total = sums.astype(np.float32)
        total[: self._settled.shape[0]] += self._settled @ column_weights[self._is_settled]
        return total


class FeatureIndex:
    def __init__(self) -> None:
        self._rows = Ragged()
        self._kinds = Column()
        self._sizes = Column()
        # One more than a feature's column, so that untouched zero pages mean "none".
        self._column_of = np.zeros(FEATURE_COUNT, np.int32)
        self._by_column = csc_array((0, 0), dtype=np.float32)

    def add(self, rows: Sequence[bytes]) -> None:
        features = unpack(b"".join(rows))
        fresh = np.unique(features[self._column_of[features] == 0])
        self._column_of[fresh] = np.arange(len(fresh)) + len(self._kinds.view) + 1
        self._kinds.extend(fresh >> HASH_BITS)
        lengths = [len(row) // features.itemsize for row in rows]
        self._rows.append(lengths, self._column_of[features] - 1)
        from_source = np.concatenate(([0], np.cumsum(features >> HASH_BITS != Kind.TYPED)))
        self._sizes.extend(np.diff(from_source[np.cumsum([0, *lengths])]))

    def snapshot(self) -> Matrix:
        rows, height = self._rows.snapshot(), len(self._sizes.view)
        if height - self._by_column.shape[0] > _SCANNED_ROWS + _SCANNED_SHARE * height:
            bounds = np.append(rows.starts, np.int32(len(rows.values)))
            ones = np.ones(len(rows.values), np.float32)
            self._by_column = csr_array((ones, rows.values, bounds), (height, len(self._kinds.view))).tocsc()
        return Matrix(rows, self._kinds.view, self._sizes.view, self._column_of, self._by_column)
