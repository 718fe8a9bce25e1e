"""The `Dataset` class, and its split into training, validation and test sets."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from .._errors import InputError
from .._validation import Counts, Floats, as_builtin


class Split(NamedTuple):
    """The three parts of a data set, as a named tuple.

    Parameters
    ----------
    train : Dataset
        The rows on which to fit a model.
    validation : Dataset
        The rows on which to choose a model or a threshold.
    test : Dataset
        The rows on which to measure the final result.
    """

    train: Dataset
    validation: Dataset
    test: Dataset


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Dataset:
    """A table of features, with a label for each row.

    `len(data)` is the number of rows, and `data["age"]` is one column.

    Parameters
    ----------
    columns : tuple of str
        The names of the features.
    features : ndarray of shape (rows, columns)
        The features' values. A missing value is NaN.
    labels : ndarray of int
        The class of each row. With two classes, 1 is positive and 0 is negative.
    credit : str
        The source and licence of the data.

    Examples
    --------
    >>> from course_lib.datasets import hypothyroid
    >>> hypothyroid().select("age", "sex", "tt4").split().test
    <Dataset: 791 rows, 38 positive; columns age, sex, tt4>
    """

    columns: tuple[str, ...]
    features: Floats
    labels: Counts
    credit: str

    def __len__(self) -> int:
        return len(self.labels)

    def __repr__(self) -> str:
        names = ", ".join(self.columns[:6]) + (", ..." if len(self.columns) > 6 else "")
        classes = set(self.labels.tolist())
        held = f"{self.labels.sum():,} positive" if classes <= {0, 1} else f"{len(classes)} classes"
        return f"<Dataset: {len(self):,} rows, {held}; columns {names}>"

    def __getitem__(self, column: str) -> Floats:
        """Return the column with this name."""
        if column not in self.columns:
            raise InputError(f"There is no column {column!r}. Choose from {list(self.columns)}.")
        return self.features[:, self.columns.index(column)]

    def select(self, *columns: str) -> Dataset:
        """Return the same rows with only the named columns.

        Parameters
        ----------
        *columns : str
            The names of the columns to keep, in the order wanted.

        Returns
        -------
        Dataset
            A new data set with the same labels.
        """
        if not columns or not all(isinstance(column, str) for column in columns):
            raise InputError(f"Name the columns one by one, as in select{self.columns[:2]}.")
        return replace(self, columns=columns, features=np.column_stack([self[c] for c in columns]))

    def split(self, seed: int = 0) -> Split:
        """Return a random, stratified split into training, validation and test sets.

        Missing values are replaced by the training set's medians, so that nothing leaks from the
        other two sets.

        Parameters
        ----------
        seed : int, default 0
            The seed of the shuffle. The same seed gives the same split.

        Returns
        -------
        Split
            `(train, validation, test)`: a half, a quarter and a quarter of each class.

        Examples
        --------
        >>> from course_lib.datasets import synthetic
        >>> [len(part) for part in synthetic(200, prevalence=0.2).split()]
        [100, 50, 50]
        """
        # RandomState, unlike Generator, gives the same rows in every version of NumPy.
        rng = np.random.RandomState(as_builtin(seed))
        by_class = []
        for label in np.unique(self.labels):
            rows = rng.permutation(np.flatnonzero(self.labels == label))
            quarter = round(len(rows) / 4)
            by_class.append((rows[2 * quarter :], rows[:quarter], rows[quarter : 2 * quarter]))
        parts = [rng.permutation(np.concatenate(part)) for part in zip(*by_class, strict=True)]
        medians = np.nanmedian(self.features[parts[0]], axis=0)
        filled = np.where(np.isnan(self.features), medians, self.features)
        return Split(*(replace(self, features=filled[p], labels=self.labels[p]) for p in parts))
