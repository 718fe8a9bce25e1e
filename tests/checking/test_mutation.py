"""No wrong answer passes: alter each solution, and account for every mutant that survives.

survivors/NN.toml lists, under each question's name, the altered lines that still pass and why
each is a right answer too. Run with -s for the counts.
"""

import contextlib
import io
import re
import tomllib
import warnings
from pathlib import Path

import matplotlib.pyplot as plt
import pytest

from course_lib.checking import WrittenQuestion
from course_lib.questions import BANK
from tests.checking.mutants import mutants
from tests.running import read, run, run_cell, stems


def passes(cell, names):
    try:
        with warnings.catch_warnings(action="ignore"), contextlib.redirect_stdout(io.StringIO()):
            verdict = run_cell(cell, names)
    except Exception as error:
        in_checker = "checking" in str(
            pytest.ExceptionInfo.from_exception(error).traceback[-1].path
        )
        assert not in_checker, cell
        return False
    finally:
        plt.close("all")
    return verdict.passed


@pytest.mark.parametrize("stem", stems("solutions"))
def test_every_surviving_mutant_is_accounted_for(stem):
    written = {q.name for q in BANK.sheet(stem).questions if isinstance(q, WrittenQuestion)}
    survivors, tried = {}, 0
    for cell in read("solutions", stem).cells:
        if "### BEGIN SOLUTION" not in cell.source:
            continue
        (name,) = re.findall(r'cl\.check\("(\w+)"', cell.source)
        for line, mutant in mutants(cell.source) if name not in written else ():
            tried += 1
            if passes(mutant, dict(run("solutions", stem).names)):
                survivors.setdefault(name, set()).add(line)
    print(f"{stem}: {tried} mutants, {sum(map(len, survivors.values()))} survivors")
    ledger = Path(__file__).parent / "survivors" / f"{stem[:2]}.toml"
    accounted = tomllib.loads(ledger.read_text(encoding="utf-8")) if ledger.exists() else {}
    assert tried >= 20
    found = "\n".join(f"[{name}] {line}" for name in survivors for line in sorted(survivors[name]))
    assert survivors == {name: set(lines) for name, lines in accounted.items()}, found
