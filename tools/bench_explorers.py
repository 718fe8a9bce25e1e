"""From key press to new picture in real JupyterLab: each explorer against ipywidgets.interact.

The rival draws the same scene, with the same layout and pixels, on a new pyplot figure each time.
"""

from __future__ import annotations

import tempfile
from pathlib import Path

import nbformat
import numpy as np
from numpy.typing import NDArray
from playwright.sync_api import Locator

from tools.lab import command, jupyterlab

TURNS = 5
PAUSE_MS = 150  # Between presses.
SETUP = """
import ipywidgets, matplotlib.pyplot as plt, numpy as np
import course_lib as cl
from course_lib import explorers
from course_lib.plots.style import RC, legend

def rows(count):
    data = cl.datasets.synthetic(count, prevalence=0.05)
    return data.labels, cl.fit_logistic(data.features, data.labels).scores(data.features)

def rival(explorer):
    scene = explorer.scene

    def draw(**values):
        with plt.rc_context(RC):
            _, axes = plt.subplots(1, len(scene.panels), width_ratios=scene.panels, squeeze=False,
                                   figsize=scene.size, dpi=explorer.figure.dpi,
                                   layout="constrained")
            scene.backdrop(axes[0])
            scene.overlay(axes[0], **values)
            for panel in scene.legends:
                legend(axes[0][panel])
            plt.show()

    ipywidgets.interact(draw, **explorer.controls)

clinic = cl.Actions(if_positive={"discharge": 100, "monitor": 10, "refer": 0},
                    if_negative={"discharge": 0, "monitor": 1, "refer": 3})
few, million = rows(1000), rows(1_000_000)
"""
EXPLORERS = {
    "prevalence": "explorers.prevalence()",
    "boxes": "explorers.boxes({0}[0], {0}[1] >= 0.5)",
    "cautious_to_bold": "explorers.cautious_to_bold(*{0})",
    "threshold": "explorers.threshold(*{0})",
    "spaces": "explorers.spaces(*{0})",
    "costs": "explorers.costs(*{0}, fn_cost=100, fp_cost=3)",
    "distortion": "explorers.distortion(*{0}, fn_cost=100, fp_cost=3)",
    "bands": "explorers.bands(*{0}, clinic, vary='monitor')",
    "sample_size": "explorers.sample_size()",
}
# Timed inside the page, from the key going down until the browser has painted a new picture.
STOPWATCH = """cell => {
    window.lap = new Promise((done, fail) => {
        setTimeout(() => fail(new Error("No new picture came.")), 30000);
        let start;
        const old = cell.querySelector("img"), oldSource = old.currentSrc;
        const look = () => requestAnimationFrame(() => {
            const picture = cell.querySelector("img");
            if (!picture?.complete || !picture.naturalWidth) return;
            if (picture !== old || picture.currentSrc !== oldSource) {
                changes.disconnect();
                setTimeout(() => done(performance.now() - start));  // Runs after the paint.
            }
        });
        const changes = new MutationObserver(look);
        changes.observe(cell, {subtree: true, childList: true, attributeFilter: ["src"]});
        const once = {capture: true, once: true};
        cell.addEventListener("load", look, once);
        cell.addEventListener("keydown", () => start = performance.now(), once);
    });
}"""


def turn(cell: Locator) -> list[float]:
    """Milliseconds for each press, as a reader jumps to the first slider's end and steps back.

    The cell is run afresh and no stop is visited twice, so no picture has been seen before.
    """
    cell.locator(".jp-InputPrompt").click()
    command(cell.page, "notebook:run-cell")
    cell.locator("img").wait_for()
    cell.scroll_into_view_if_needed()
    cell.get_by_role("slider").first.focus()
    cell.page.wait_for_timeout(500)  # Let the scroll settle.
    laps = []
    for key in ["End"] + ["ArrowLeft"] * 4:
        cell.evaluate(STOPWATCH)
        cell.page.wait_for_timeout(PAUSE_MS)
        cell.page.keyboard.press(key)
        laps.append(cell.page.evaluate("window.lap"))
    return laps


def row(name: str, laps: NDArray[np.float64]) -> str:
    """From the laps of each turn, contender and press."""
    rival, ours, million = np.median(laps, axis=(0, 2))
    return f"| {name} | {rival:.0f} ms | {ours:.0f} ms | {rival / ours:.1f} | {million:.0f} ms |"


def main() -> None:
    laps = {}
    with tempfile.TemporaryDirectory() as folder, jupyterlab(Path(folder)) as lab:
        for name, call in EXPLORERS.items():
            sources = [f"rival({call.format('few')})", call.format("few"), call.format("million")]
            cells = [nbformat.v4.new_code_cell(source) for source in (SETUP, *sources)]
            kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
            notebook = nbformat.v4.new_notebook(cells=cells, metadata=kernel)
            nbformat.write(notebook, Path(folder, f"{name}.ipynb"))
            with lab.open(f"{name}.ipynb") as page:
                command(page, "notebook:run-all-cells")
                contenders = page.locator(".jp-CodeCell").all()[1:4]
                for cell in contenders:
                    cell.locator("img").wait_for()
                laps[name] = np.array([[turn(cell) for cell in contenders] for _ in range(TURNS)])
    for title, presses in (("A step", slice(1, None)), ("A jump", slice(1))):
        print(f"\n| {title} | interact | Ours | Times faster | Ours, a million rows |")
        print("|---|---|---|---|---|")
        for name, times in laps.items():
            print(row(name, times[..., presses]))


if __name__ == "__main__":
    main()
