"""Every question of the course, in one module for each sheet."""

from importlib import import_module
from pkgutil import iter_modules

from ..checking import QuestionBank

BANK = QuestionBank(
    import_module(f".{module.name}", __name__).SHEET
    for module in iter_modules(__path__)
    if module.name.startswith("sheet")
)

ask, check, hint, my_data = BANK.ask, BANK.check, BANK.hint, BANK.my_data
