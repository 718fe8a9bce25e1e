"""The course's data sets: four real ones, and a generator of synthetic ones."""

from .dataset import Dataset
from .real_data import german_credit, handwritten_digits, hypothyroid, sample_scores, spambase
from .synthetic_data import synthetic

__all__ = [
    "Dataset",
    "german_credit",
    "handwritten_digits",
    "hypothyroid",
    "sample_scores",
    "spambase",
    "synthetic",
]
