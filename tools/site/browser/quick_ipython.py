"""Imports IPython without the modules for its terminal, debugger, profiler and long tracebacks.

The page uses none of them, and they take most of IPython's time to import.
"""

import sys
from importlib import import_module
from types import ModuleType

_UNUSED = (
    *("IPython.terminal.embed", "IPython.core.debugger", "pdb"),
    *("stack_data", "pydoc", "urllib.request", "logging.config", "cProfile", "pstats"),
)


class _Placeholder(ModuleType):
    def __getattr__(self, name: str) -> type:
        if name.startswith("__"):
            raise AttributeError(name)
        return type(name, (Exception,), {})


_skipped = {name: _Placeholder(name) for name in _UNUSED if name not in sys.modules}
sys.modules.update(_skipped)
import_module("IPython.core.magics")
for _name in _skipped:
    if not _name.startswith("IPython"):  # A learner who imports one gets the real module.
        del sys.modules[_name]
