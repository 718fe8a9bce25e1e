"""The four real data sets. docs/data.md gives their columns, sources and limits."""

from __future__ import annotations

from pathlib import Path

import numpy as np

from .dataset import Dataset

_LICENCE = "UCI Machine Learning Repository, CC BY 4.0"


def hypothyroid() -> Dataset:
    """Return the data on patients who were referred for thyroid tests.

    Returns
    -------
    Dataset
        3,163 patients. Label 1 is hypothyroid. A missing value is NaN.

    Examples
    --------
    >>> int(hypothyroid().labels.sum())
    151
    """
    return _load("hypothyroid", f"Quinlan, Garvan Institute. {_LICENCE}, doi:10.24432/C5D010")


def spambase() -> Dataset:
    """Return the data on e-mails, described by word and character frequencies.

    Returns
    -------
    Dataset
        4,601 e-mails. Label 1 is spam.

    Examples
    --------
    >>> len(spambase())
    4601
    """
    return _load("spambase", f"Hopkins, Reeber, Forman, Suermondt. {_LICENCE}, doi:10.24432/C53G6X")


def german_credit() -> Dataset:
    """Return the German credit data on loans.

    Returns
    -------
    Dataset
        1,000 loans. Label 1 is a bad loan.

    Examples
    --------
    >>> int(german_credit().labels.sum())
    300
    """
    return _load("german_credit", f"Hofmann. {_LICENCE}, doi:10.24432/C5NC77")


def handwritten_digits() -> Dataset:
    """Return the data on handwritten digits, as images of 8 by 8 pixels.

    Returns
    -------
    Dataset
        1,797 images, with pixels from 0 (blank) to 16. The label is the digit.

    Examples
    --------
    >>> handwritten_digits().select("pixel_0_0", "pixel_7_7")
    <Dataset: 1,797 rows, 10 classes; columns pixel_0_0, pixel_7_7>
    """
    return _load("handwritten_digits", f"Alpaydin, Kaynak. {_LICENCE}, doi:10.24432/C50P49")


def sample_scores() -> Path:
    """Return the path of lesson 10's CSV file, which has scores for the hypothyroid patients.

    Returns
    -------
    Path
        A file for `read_scores`, with a row for each validation and test patient.

    Examples
    --------
    >>> sample_scores().read_text().splitlines()[0]
    'diagnosis,lab_model,history_model,tt4'
    """
    return _path("sample_scores")


def _path(name: str) -> Path:
    path = Path(__file__).parent / "csv" / f"{name}.csv"
    if not path.is_file():
        raise FileNotFoundError(f"The {name} data is left out of this notebook, to keep it small.")
    return path


def _load(name: str, credit: str) -> Dataset:
    header, *lines = _path(name).read_text(encoding="utf-8").splitlines()
    table = np.loadtxt(lines, delimiter=",", converters=lambda cell: float(cell or "nan"))
    return Dataset(
        columns=tuple(header.split(",")[1:]),
        features=table[:, 1:],
        labels=table[:, 0].astype(np.int64),
        credit=credit,
    )
