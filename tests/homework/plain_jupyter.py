"""A Jupyter kernel with NumPy and matplotlib, in which the course is not installed."""

import os
import sys
import tempfile

from jupyter_client.kernelspec import KernelSpec
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient

from tests.running import ROOT

_ABSENT = {"click", "ipywidgets", "jinja2", "mistune", "nbformat", "pandas", "sklearn", "tqdm"}
_START = """
import importlib.util, sys
sys.path[:] = [path for path in sys.path if path != {root!r}]
assert not importlib.util.find_spec("course_lib")
sys.modules.update(dict.fromkeys({absent}))
from ipykernel.kernelapp import launch_new_instance
launch_new_instance()
"""
# Name another Python to try the notebooks with its packages, such as the versions that Colab has.
_PYTHON = os.environ.get("COURSE_PLAIN_PYTHON", sys.executable)


def run_all(notebook, also_installed=()):
    """In an empty folder. It gives the notebook as it would be saved."""
    start = _START.format(root=str(ROOT), absent=_ABSENT - {*also_installed})

    class Plain(AsyncKernelManager):
        kernel_spec = KernelSpec(argv=[_PYTHON, "-I", "-c", start, "-f", "{connection_file}"])

    with tempfile.TemporaryDirectory() as folder:
        return NotebookClient(
            notebook,
            kernel_manager_class=Plain,
            allow_errors=True,
            resources={"metadata": {"path": folder}},
        ).execute()


def shown(cell):
    return "\n".join(
        output.get("text") or output.get("data", {}).get("text/plain") or "".join(output.traceback)
        for output in cell.outputs
    )
