"""Draws that arrive a lot at a time, sorted in bounded memory."""

from collections.abc import Iterator
from tempfile import TemporaryFile
from typing import IO, Any, Self

import numpy as np
from numpy.typing import NDArray

from scheffe_cli.arrays import Floats, Ints
from scheffe_cli.io.tally import Run, in_order
from scheffe_cli.progress import advance

ROWS_MERGED = 2**22
MARK_EVERY = 2**10


class Sorter:
    """One lot is sorted where it is. More are each sorted, written to disk, and merged."""

    def __init__(self) -> None:
        self.n = 0
        self._last: Run | None = None
        self._file: IO[bytes] | None = None
        self._stored: list[tuple[int, int]] = []
        """The offset and length of each lot in the file."""
        self._marks: list[Floats] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._last = None
        if self._file is not None:
            self._file.close()

    def add(self, values: Floats, counts: Ints | None) -> None:
        """The values may be reordered."""
        if len(values):
            if self._last is not None:
                self._store(*self._last)
            self._last = in_order(values, counts)
            self.n += len(values) if counts is None else int(counts.sum())

    def runs(self) -> Iterator[Run]:
        """All the draws, in ascending order."""
        if self._last is None:
            return
        if self._file is None:
            yield self._last
            return
        self._store(*self._last)
        pivots = np.unique(np.sort(np.concatenate(self._marks))[:: ROWS_MERGED // MARK_EVERY])
        weighted = self._last[1] is not None
        for done, (low, high) in enumerate(zip(pivots, [*pivots[1:], np.inf], strict=True)):
            advance("Sorting", done, len(pivots))
            yield from self._between(low, high, weighted)

    def _store(self, values: Floats, counts: Ints | None) -> None:
        self._file = self._file or TemporaryFile()  # noqa: SIM115
        self._stored.append((self._file.tell(), len(values)))
        self._marks.append(values[::MARK_EVERY].copy())
        for array in (values,) if counts is None else (values, counts):
            self._file.write(np.ascontiguousarray(array).data)
        self._file.flush()

    def _between(self, low: float, high: float, weighted: bool) -> Iterator[Run]:
        """Those at `low` are only counted, as they may be any number."""
        tied, values, counts = 0, [], []
        for offset, length in self._stored:
            lot = self._mapped(np.float64, offset, length)
            start, past, stop = (*lot.searchsorted([low, np.nextafter(low, np.inf), high]),)
            values.append(np.array(lot[past:stop]))
            if weighted:
                weights = self._mapped(np.int64, offset + lot.nbytes, length)
                counts.append(np.array(weights[past:stop]))
            tied += weights[start:past].sum() if weighted else past - start
        yield np.array([low]), np.array([tied])
        if any(map(len, values)):
            yield in_order(np.concatenate(values), np.concatenate(counts) if weighted else None)

    def _mapped(self, dtype: type[np.generic], offset: int, length: int) -> NDArray[Any]:
        assert self._file is not None
        return np.memmap(self._file, dtype, "r", offset, length)
