"""Rows to work on: three real data sets, and synthetic ones."""

from .dataset import Dataset
from .made_up import synthetic
from .shipped import german_credit, hypothyroid, spambase

__all__ = ["Dataset", "german_credit", "hypothyroid", "spambase", "synthetic"]
