"""What a table means, in people."""

from __future__ import annotations

from ..evaluation.counts import Confusion


def in_people(table: Confusion) -> str:
    return (
        f"Of {table.tp + table.fn:,} people who are positive, we find {table.tp:,} and miss "
        f"{table.fn:,}. Of {table.fp + table.tn:,} who are negative, we wrongly flag {table.fp:,}."
    )
