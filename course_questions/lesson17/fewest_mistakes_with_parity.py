from __future__ import annotations

from numpy.random import RandomState

from courseware.authoring import Data, number_question, pick
from courseware.practice.problem import Problem
from courseware.practice.writing import answer, number, percent

from ..scenarios import Scenario


def _groups(size_a: int, size_b: int, percent_a: int, percent_b: int) -> Data:
    return {
        "size_a": size_a,
        "ill_a": size_a * percent_a // 100,
        "size_b": size_b,
        "ill_b": size_b * percent_b // 100,
    }


def _draw(rng: RandomState) -> Data:
    size_a, size_b = rng.permutation([100 * rng.randint(2, 8), 100 * rng.randint(9, 20)])
    return _groups(size_a, size_b, rng.randint(25, 45), rng.randint(5, 20))


@number_question(
    title="A perfect test that must have parity",
    section="Demographic parity",
    minutes=7,
    points=2,
    example=_groups(600, 200, 30, 10),
    draw=_draw,
    values={"gap": lambda size_a, ill_a, size_b, ill_b: ill_a / size_a - ill_b / size_b},
    rounding="exact",
    hints=[
        "With no mistakes, what share of each group is flagged?",
        "You can make the shares equal with misses in one group, or with false alarms in the "
        "other. Count the mistakes that each way needs.",
    ],
    takeaway="Even a perfect test must make mistakes to reach demographic parity. The way with "
    "the fewest mistakes puts all of them in the smaller group.",
    discussion="Without mistakes, the clinic flags 30 % of group A and 10 % of group B. It can "
    "flag 30 % of both, with 40 false alarms in B. Or it can flag 10 % of both, with 120 misses in "
    "A. Any share between these gives between 40 and 120 mistakes.",
)
def fewest_mistakes_with_parity(size_a: int, ill_a: int, size_b: int, ill_b: int) -> float:
    """Group A has {size_a:,} patients, of whom {ill_a} are ill. Group B has {size_b:,} patients, of
    whom {ill_b} are ill. A clinic has a perfect test, so it knows exactly who is ill.

    A new policy requires demographic parity. The clinic may flag any patients, if it flags the same
    share of each group. What is the smallest number of mistakes that it can make? Count misses and
    false alarms together.
    """
    gap = abs(ill_a / size_a - ill_b / size_b)
    return round(gap * min(size_a, size_b))


@fewest_mistakes_with_parity.mistake(
    "You answered 0, but with no mistakes each group's share flagged is its prevalence, and the "
    "two prevalences differ. Count the mistakes needed to bring one group's share to the other's, "
    "and try that for each group."
)
def no_mistakes() -> float:
    return 0


@fewest_mistakes_with_parity.mistake(
    "Your count is for changing the share flagged in the larger group. One mistake moves the "
    "share further in the smaller group, so fewer are needed there. Count the mistakes that bring "
    "the smaller group to the larger group's share."
)
def changes_the_larger_group(gap: float, size_a: int, size_b: int) -> float:
    return round(gap * max(size_a, size_b))


@fewest_mistakes_with_parity.mistake(
    "Your count is for flagging the same number in each group, but demographic parity needs the "
    "same share. Find each group's prevalence, and count the mistakes that bring one group's "
    "share to the other's."
)
def equal_counts(ill_a: int, ill_b: int) -> float:
    return abs(ill_a - ill_b)


@fewest_mistakes_with_parity.mistake(
    "Your count is for flagging the share halfway between the two prevalences. That gives parity, "
    "but another common share needs fewer mistakes. Try each group's own prevalence as the common "
    "share."
)
def halfway(gap: float, size_a: int, size_b: int) -> float:
    return gap * (size_a + size_b) / 2


@fewest_mistakes_with_parity.mistake(
    "Your count is for flagging the overall prevalence in both groups. That gives parity, but "
    "another common share needs fewer mistakes. Try each group's own prevalence as the common "
    "share."
)
def overall_prevalence(size_a: int, ill_a: int, size_b: int, ill_b: int) -> float:
    share = (ill_a + ill_b) / (size_a + size_b)
    return abs(ill_a - share * size_a) + abs(ill_b - share * size_b)


@fewest_mistakes_with_parity.drill("The mistakes that parity needs")
def drill(rng: RandomState, s: Scenario) -> Problem:
    size_a, size_b = map(int, rng.permutation([pick(rng, 100, 200, 300), pick(rng, 400, 500, 800)]))
    percent_a, percent_b = pick(rng, 25, 30, 40), pick(rng, 5, 10, 20)
    groups, gap = _groups(size_a, size_b, percent_a, percent_b), (percent_a - percent_b) / 100
    return Problem(
        numbers=groups,
        mistakes=["no_mistakes", "changes_the_larger_group", "equal_counts"],
        statement=[
            f"Group A has {size_a} {s.items}, and {groups['ill_a']} of them are {s.positive}. "
            f"Group B has {size_b}, and {groups['ill_b']} of them are {s.positive}.",
            "Suppose that you know every label, but must flag the same share of each group. What "
            "is the smallest number of mistakes that you can make?",
        ],
        boxes=["Mistakes"],
        steps=[
            f"With no mistakes, you flag {percent(percent_a / 100)} of A and "
            f"{percent(percent_b / 100)} of B. The gap is {number(gap)}.",
            f"Closing the gap in A needs {number(gap)} × {size_a} = {number(gap * size_a)} misses. "
            f"In B, it needs {number(gap)} × {size_b} = {number(gap * size_b)} false alarms.",
            "A mixture of the two gives a number between these, so the smallest is "
            f"{answer(fewest_mistakes_with_parity(**groups))}.",
        ],
    )
