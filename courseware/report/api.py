"""`decision_report`, and the report that it returns as text, as HTML and as plain data."""

from __future__ import annotations

import textwrap
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

from numpy.typing import ArrayLike

from course_lib import _validation
from course_lib._errors import InputError
from course_lib.metrics import show_exactly
from courseware.saving import write_all_or_none
from courseware.templating import templates_of

from . import wording
from .data_warnings import TOO_GOOD, find_warnings
from .evaluation import HoldoutEvaluation
from .inputs import prepare_inputs
from .results import Results, as_json_data, collect_results
from .threshold_search import ThresholdRange

_TEMPLATES = templates_of(__package__)
_TEMPLATES.filters.update(
    amount=wording.amount,
    count=wording.count,
    exactly=show_exactly,
    percent=wording.percent,
    quoted=wording.quoted,
)


class DecisionReport:
    """The result of `cl.decision_report`. End a cell with it to see the page, or print it.

    Attributes
    ----------
    threshold : float
        The recommended threshold. Infinity flags nobody, and minus infinity flags everyone.
    verdict : {"better", "unclear", "no better"}
        How the model compares with the two policies that need no model.
    table : Confusion
        The confusion matrix on the test rows.
    cost : Interval
        The total cost on the test rows, with its 95 % interval.
    warnings : tuple of str
        Problems that were found in the data, most serious first.
    """

    def __init__(self, evaluation: HoldoutEvaluation, title: str, positive: object) -> None:
        self.threshold, self.verdict = evaluation.threshold, evaluation.verdict
        self.table, self.cost = evaluation.table, evaluation.cost
        self.warnings = tuple(find_warnings(evaluation))
        self._evaluation, self._title = evaluation, str(title)
        # An Enum's member is shown by its text if it has one, and otherwise by its name.
        shown = _validation.as_builtin(positive) if isinstance(positive, str) else positive
        self._positive = None if positive is None else str(shown)
        self._too_good = any(warning.startswith(TOO_GOOD) for warning in self.warnings)

    @property
    @_validation.ignoring_underflow
    def threshold_range(self) -> ThresholdRange:
        """The `(low, high)` range of the middle 95 % of thresholds chosen on resampled rows."""
        return self._evaluation.bootstrap_range

    def to_dict(self) -> dict[str, Any]:
        """Return everything in the report as plain data.

        Returns
        -------
        dict
            Data that `json.dumps` accepts. docs/report.md lists the keys.
        """
        return as_json_data(self._results)

    def save(self, path: str | PathLike[str], *, overwrite: bool = False) -> Path:
        """Write the report as one self-contained HTML page.

        If the page cannot be written in full, the folder is left as it was.

        Parameters
        ----------
        path : str or path-like
            The file to write. Its name must end in .html or .htm, and its folder must exist.
        overwrite : bool, default False
            Whether to replace a file with different contents. If not, that is a FileExistsError.

        Returns
        -------
        pathlib.Path
            The path of the page.
        """
        path = Path(path).expanduser()
        if path.suffix.lower() not in (".html", ".htm"):
            raise InputError(
                f"The report is a web page, so end its name in .html, not {path.name}."
            )
        if not path.parent.is_dir():
            raise FileNotFoundError(
                f"There is no folder {path.parent}. Make it, or choose another."
            )
        template = _TEMPLATES.get_template("page.html")
        page = template.render(self._results, body=self._body).encode()
        if path.is_file() and path.read_bytes() == page:
            return path
        if path.exists() and not overwrite:
            raise FileExistsError(
                f"{path} exists, and is not this report. Choose another name, or replace it "
                "with overwrite=True."
            )
        write_all_or_none({path: page}, overwrite=overwrite)
        return path

    def __repr__(self) -> str:
        lines = [*self._results["text"].values()]
        if self._positive is not None:
            lines.append(f"A row is positive if its label is {wording.quoted(self._positive)}.")
        lines += [f"Warning: {warning}" for warning in self.warnings]
        # Never break a line after a minus sign or before a per cent sign.
        wrapper = textwrap.TextWrapper(92, subsequent_indent="  ", break_on_hyphens=False)
        wrapped = "\n".join(wrapper.fill(line.replace(" %", "\0%")) for line in lines)
        return wrapped.replace("\0", " ")

    def _repr_html_(self) -> str:
        return self._body

    @cached_property
    @_validation.ignoring_underflow
    def _results(self) -> Results:
        results = collect_results(self._evaluation)
        text = {
            "headline": wording.headline(results, too_good=self._too_good),
            "advice": wording.advice(results),
            "prevalence": wording.prevalence_note(results),
            "leeway": wording.threshold_range_note(results),
        }
        if "rival" in results:
            text["rival"] = wording.rival_note(results)
        if "capacity" in results:
            text["capacity"] = wording.capacity_note(results)
        about = {"title": self._title, "positive": self._positive}
        return {**about, **results, "text": text, "warnings": self.warnings}

    @cached_property
    @_validation.ignoring_underflow
    def _body(self) -> str:
        body = _TEMPLATES.get_template("report.html").render(
            self._results, too_good=self._too_good, picture=self._picture()
        )
        return body.replace(" %", "&nbsp;%")

    def _picture(self) -> str:
        from .figure import draw_curves

        return draw_curves(self._evaluation).html()


@_validation.ignoring_underflow
def decision_report(
    labels: ArrayLike,
    scores: ArrayLike,
    *,
    fn_cost: float | ArrayLike,
    fp_cost: float | ArrayLike,
    weights: ArrayLike | None = None,
    prevalence: float | None = None,
    groups: ArrayLike | None = None,
    time: ArrayLike | None = None,
    rival: ArrayLike | None = None,
    capacity: float | None = None,
    title: str = "Decision report",
    test_rows: ArrayLike | None = None,
    seed: int = 0,
    positive: object = None,
) -> DecisionReport:
    """Return a report that chooses the cheapest threshold, and tests it on held-out rows.

    The model must not have been trained on any of the rows. By default all rows choose the
    threshold, and its cost is cross-validated. `time` or `test_rows` sets a test set aside instead.
    docs/report.md explains the method.

    Parameters
    ----------
    labels : array-like
        The true class of each row: 0/1, booleans, or any two values if `positive` is given.
    scores : array-like
        The model's score for each row. A higher score means more likely positive.
    fn_cost, fp_cost : float or array-like
        The cost of a false negative (a miss) and of a false positive (a false alarm). Each is one
        number, or one number for each row.
    weights : array-like, optional
        For sampled rows, 1 divided by each row's chance of being sampled.
    prevalence : float, optional
        The true share of positives, if rows were sampled by class. Use it instead of `weights`.
    groups : array-like, optional
        The group of each row. The report then shows each group's error rates and cost.
    time : array-like, optional
        Each row's time, as a number, a date or text. The earlier half of the rows chooses the
        threshold, and the later half tests it.
    rival : array-like, optional
        Another model's scores, or the current yes/no decisions, to compare with.
    capacity : float, optional
        The most that can be flagged: a share of the cases if below 1, and otherwise a number.
    title : str, default "Decision report"
        The heading of the page.
    test_rows : array-like of bool, optional
        True for each row to test on. The others choose the threshold. Use it instead of `time`.
    seed : int, default 0
        The seed of the folds and the resamples. It does not affect the threshold.
    positive : optional
        The label of the positive class, such as "spam". Needed unless labels are 0/1 or booleans.

    Returns
    -------
    DecisionReport
        It displays as a page, and has `.threshold`, `.verdict`, `.warnings` and `.save(path)`.

    Examples
    --------
    >>> labels, scores = [1, 1, 0, 0, 0] * 100, [0.9, 0.6, 0.7, 0.2, 0.1] * 100
    >>> report = decision_report(labels, scores, fn_cost=5, fp_cost=1)
    >>> report.threshold, report.verdict
    (0.6, 'better')
    >>> decision_report(labels, scores, fn_cost=5, fp_cost=1, prevalence=0.01).threshold
    0.9
    """
    seed = _validation.as_count(seed, "seed", maximum=2**32 - 1)
    if prevalence is not None:
        prevalence = _validation.as_proportion(prevalence, "prevalence")
    inputs = prepare_inputs(
        labels,
        scores,
        {"fn_cost": fn_cost, "fp_cost": fp_cost},
        _validation.drop_none(
            weights=weights, groups=groups, time=time, rival=rival, test_rows=test_rows
        ),
        prevalence=prevalence,
        capacity=_validation.as_builtin(capacity),
        positive=positive,
    )
    evaluation = HoldoutEvaluation(inputs, inputs.scores, seed, inputs.capacity_share or 1.0)
    return DecisionReport(evaluation, title, positive)
