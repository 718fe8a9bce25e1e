"""Keep each check of homework in the saved notebook, so that marking notices if a rerun differs.

A verdict that ends a cell carries its own record. Any other gets an empty output to carry it.
"""

from __future__ import annotations

import sys
from typing import Any

from .verdict import Verdict

_in_this_cell: dict[str, Verdict] = {}


def record(verdict: Verdict) -> Verdict:
    ipython = sys.modules.get("IPython")
    if shell := ipython and ipython.get_ipython():
        if not _in_this_cell:
            shell.events.register("post_run_cell", _after_the_cell)
        _in_this_cell[verdict.question] = verdict
    return verdict


def _after_the_cell(outcome: Any) -> None:
    shell = sys.modules["IPython"].get_ipython()
    shell.events.unregister("post_run_cell", _after_the_cell)
    while _in_this_cell:
        _, verdict = _in_this_cell.popitem()
        if verdict is not getattr(outcome, "result", None):
            shell.display_pub.publish({"text/plain": ""}, verdict._repr_mimebundle_()[1])
