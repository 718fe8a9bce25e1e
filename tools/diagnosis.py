"""How often the checker names the cause of a wrong answer, on banks of model-written answers.

    python -m tools.diagnosis fresh             the counts
    python -m tools.diagnosis tuning --read     each answer too, with its causes and its verdict

Only reading can tell whether a named cause is true.
"""

from __future__ import annotations

import argparse
import contextlib
import functools
import io
import json
import linecache
import re
import statistics
import time
import tomllib
import warnings
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from course_questions import BANK
from courseware.checker import FunctionQuestion, Verdict

ROOT = Path(__file__).parents[1]
BANKS = ROOT / "tests" / "checking" / "banks"
NEW_CELL = "# %%\n"  # This line in an answer's code starts a new cell.


@dataclass(frozen=True)
class Answer:
    question: str
    code: str
    causes: list[str]  # As its writer gave them. A right answer has none.

    @property
    def lesson(self) -> str:
        return BANK.sheet_of[self.question].number

    @property
    def kind(self) -> str:
        is_function = isinstance(BANK.questions[self.question], FunctionQuestion)
        causes = ("right", "one cause", "two causes")[len(self.causes)]
        return f"{'functions' if is_function else 'numbers'}, {causes}"

    def verdict(self) -> tuple[Verdict, float]:
        """Return the verdict, and the processor seconds that the check took."""
        names = {**_before_answering(BANK.sheet_of[self.question].stem), "_now": time.process_time}
        check = f'_verdict = cl.check("{self.question}", {self.question})'
        names["_ih"] = []  # IPython's history of the cells that have run.
        for cell in f"{self.code}\n_start = _now()\n{check}".split(NEW_CELL):
            names["_ih"].append(cell)
            _run_cell(cell, names)
        return names["_verdict"], time.process_time() - names["_start"]


@functools.cache
def answers(bank: str) -> list[Answer]:
    files = sorted(BANKS.glob(f"{bank}*.toml"))
    return [Answer(**a) for file in files for a in tomllib.loads(file.read_text("utf-8"))["answer"]]


def remember_cell(source: str) -> str:
    """As Jupyter does, keep the text where `inspect` can find it, under the name returned."""
    name = f"<cell {hash(source)}>"
    linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)
    return name


def _run_cell(source: str, names: dict[str, Any]) -> None:
    with contextlib.redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
        exec(compile(source, remember_cell(source), "exec"), names)


@functools.cache
def _before_answering(stem: str) -> dict[str, Any]:
    """What a sheet's given cells make, with right answers to the questions that are functions."""
    names: dict[str, Any] = {"__name__": "__main__"}
    for cell in json.loads((ROOT / "solutions" / f"{stem}.ipynb").read_bytes())["cells"]:
        if cell["cell_type"] == "code":
            source = "".join(cell["source"])
            _run_cell(re.split(r"(?m)^### BEGIN SOLUTION|^cl\.check", source)[0], names)
    return names


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bank")
    parser.add_argument("--read", action="store_true")
    options = parser.parse_args()
    verdicts, seconds = defaultdict(list), []
    for answer in answers(options.bank):
        verdict, taken = answer.verdict()
        seconds.append(taken)
        verdicts[answer.kind].append(verdict)
        if options.read:
            print(f"=== {answer.kind}: {verdict.mistake}", *answer.causes, answer.code, sep="\n")
            print(verdict.message, end="\n\n")
    print(f"{'':24}answers  passed  cause named")
    for kind, found in sorted(verdicts.items()):
        passed, named = sum(v.passed for v in found), sum(bool(v.mistake) for v in found)
        print(f"{kind:24}{len(found):7}{passed:8}{named:13}")
    median, ninth_decile = statistics.quantiles(seconds, n=10)[4::4]
    print(
        f"Seconds: median {median:.2f}, 90th percentile {ninth_decile:.2f}, most {max(seconds):.2f}"
    )


if __name__ == "__main__":
    main()
