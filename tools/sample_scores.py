"""Write lesson 10's sample file from the shipped hypothyroid data.

python -m tools.sample_scores
"""

from __future__ import annotations

from pathlib import Path

import numpy as np

import course_lib as cl

# The lesson reads the library's file. The one beside the lessons is for `course report`.
PATHS = cl.datasets.sample_scores(), Path(__file__).parents[1] / "notebooks" / "sample_scores.csv"


def held_out_scores(*columns: str, seed: int = 0) -> tuple[list[int], list[float], np.ndarray]:
    """Return the labels, scores and features of the patients outside the training set."""
    train, *rest = cl.datasets.hypothyroid().select(*columns).split(seed)
    features = np.concatenate([part.features for part in rest])
    scores = cl.fit_logistic(train.features, train.labels).scores(features)
    return np.concatenate([part.labels for part in rest]).tolist(), scores.tolist(), features


def sample(seed: int = 0) -> str:
    """Return the text of the CSV file."""
    columns = cl.datasets.hypothyroid().columns
    labels, lab_model, features = held_out_scores("age", "sex", "tt4", seed=seed)
    _, history_model, _ = held_out_scores(*columns[: columns.index("tsh")], seed=seed)
    lines = ["diagnosis,lab_model,history_model,tt4"]
    for ill, lab, history, tt4 in zip(
        labels, lab_model, history_model, features[:, 2], strict=True
    ):
        lines.append(f"{'ill' if ill else 'healthy'},{lab:.5f},{history:.5f},{tt4:g}")
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    for path in PATHS:
        path.write_text(sample(), encoding="utf-8", newline="\n")
