"""Advice on the Python errors that beginners meet most often."""

from __future__ import annotations

import re
import traceback
from functools import partial
from typing import NamedTuple


class Advice(NamedTuple):
    """What to tell a learner about the errors that match a pattern."""

    pattern: str  # A regular expression, searched for in the text that `with_line` returns.
    text: str
    cause: str = ""  # The name under which it is reported.
    is_symptom: bool = False  # If so, the mistake is often in an earlier step, which is sought.


_symptom = partial(Advice, is_symptom=True)

ADVICE = (
    Advice(
        r"'ellipsis'",
        "Something that this line uses is still `...`. Finish that first, and run its cell.",
        "uses_a_blank",
    ),
    Advice(
        r"list assignment index out of range",
        "A list does not grow when you assign to a position that it does not have yet.",
        "assigns_past_the_end",
    ),
    Advice(
        r"truth value of an",
        "Python needs one True or False here, and has a whole array. `if`, `and`, `or`, `not` and "
        "plain max and min all work on one value at a time, and a.any() is seldom the cure. Take "
        "the entries one by one, or use &, | and ~, with each comparison in brackets.",
        "array_as_one_value",
    ),
    Advice(
        r"'(invert|bitwise_and|bitwise_or)' not supported|unsupported operand.* for [&|]",
        "&, | and ~ are for arrays of True and False, and are worked out before any comparison. "
        "Compare first, with each comparison in brackets.",
        "mask_of_non_booleans",
    ),
    Advice(
        r"numpy boolean negative",
        "A minus sign does not turn True into False. To select the other rows, use ~.",
        "minus_for_not",
    ),
    Advice(
        r"takes (from \d+ to )?\d+ positional argument|required keyword-only",
        "That call has more arguments by position than its function takes. Some can be given only "
        "by name, as in f(name=value), and help() on the function shows which.",
        "argument_needs_name",
    ),
    Advice(
        r"missing \d+ required positional|unexpected keyword argument",
        "That call does not give its function the arguments that it takes. help() shows them.",
        "wrong_arguments",
    ),
    Advice(
        r"(interpreted as an integer|AxisError|only integer scalar)(.|\n)*np\.(max|min)\(.*,",
        "np.max and np.min take one array, and read a second argument as an axis. They do not "
        "compare two numbers.",
        "second_argument_is_axis",
    ),
    Advice(
        r"cannot unpack non-iterable (?!NoneType)",
        "That value is one object, not a list of parts. If it has named parts, keep it in one "
        "variable, and reach each with a dot.",
        "unpacks_one_object",
    ),
    Advice(
        r"object is not callable",
        "Round brackets call a function, and what stands before them here is a value. Has its name "
        "been reused for a variable? If not: an attribute needs no brackets, an index needs square "
        "ones, and a product needs a *.",
        "calls_a_value",
    ),
    Advice(
        r"(?<!NoneType)' (object )?has no attribute",
        "That kind of value has nothing of that name. Check the spelling, and whether it is a "
        "list, an array or a single number.",
        "no_such_attribute",
    ),
    Advice(
        r"was removed in the NumPy|module 'numpy' has no attribute",
        "This NumPy has nothing of that name. It may be misspelt, or come from an older version.",
        "not_in_numpy",
    ),
    Advice(
        r"^NameError",
        "That name has no value yet. Check its spelling, that any text is in quotes, and that you "
        "have run the cell that defines it.",
        "undefined_name",
    ),
    Advice(
        r"^ModuleNotFoundError",
        "Python has no package of that name here. Check the spelling, or do without it: NumPy is "
        "enough for every function on the sheets.",
        "missing_package",
    ),
    _symptom(
        r"^UnboundLocalError",
        "On this input, that variable is used before any line of the function has set it. Look for "
        "an `if` that is never true here, or a loop that never runs, and give it a starting value.",
        "never_set",
    ),
    _symptom(
        r"NoneType",
        "Something in that line is None. That is what comes back from .append(), .sort(), print() "
        "and any function that has no return. Find where each of its variables is set.",
        "uses_none",
    ),
    _symptom(
        r"^ZeroDivisionError",
        "On this input, that line divides by zero. Work out by hand which denominator is 0, and "
        "why. Then use a formula that avoids it, or test for that case with an `if` first.",
        "zero_division",
    ),
    _symptom(
        r"zero-size array|empty sequence|argument is empty|with size 0",
        "On this input, a list or array in that line is empty, so there is nothing to choose from. "
        "Should it be empty here? If so, test for that first, and return what the question asks.",
        "nothing_to_choose",
    ),
    _symptom(
        r"could not be broadcast|boolean index did not match",
        "That line pairs up two arrays entry by entry, but their lengths differ. Print the shape "
        "of each. If you mean to try each entry of one with the whole of the other, use a loop. If "
        "you selected rows of one, select the same rows of the other.",
        "lengths_differ",
    ),
    _symptom(
        r"^IndexError.*out of (bounds|range)",
        "That line asks for a position beyond the end. Positions run from 0 to the length minus 1, "
        "and the length changes from one input to the next. Check that you do not assume a fixed "
        "length, or use a value, such as a class number, as a position.",
        "beyond_the_end",
    ),
    _symptom(
        r"^KeyError",
        "That line looks up a key that does not exist on this input. A dict, a groupby or a "
        "crosstab has no entry for a group with no rows. If that is the reason, count each group "
        "directly with a condition, which gives 0 for an empty one.",
        "missing_key",
    ),
    _symptom(
        r"interpreted as an integer|indices must be|valid indices|used as indices",
        "A position or a count in that line must be a whole number, and here it is not. Print it. "
        "`/` always gives a float, which `int(...)` converts.",
        "position_not_whole",
    ),
)


def with_line(error: BaseException, line: str | None) -> str:
    """Return a one-line summary of an error, followed by the learner's line if it is known."""
    summary = traceback.format_exception_only(error)[-1].strip()
    summary = summary.removeprefix(f"{type(error).__module__}.")[:300]
    return summary + (f"\nin your line: {line.strip()[:200]}" if line else "")


def advice_on(error: str) -> Advice:
    """Return the first advice that matches the error's text, or else general advice."""
    matching = (advice for advice in ADVICE if re.search(advice.pattern, error))
    return next(matching, Advice("", "Your function raised an error on this input."))
