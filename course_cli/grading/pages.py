"""The pages that `course mark` writes. Each is one file, no scripts."""

from __future__ import annotations

import statistics

from course_lib.templating import templates_of

from ..assigning.assignment import Assignment
from ..files import write_whole
from .gradebook import Grade
from .summary import summarise

_TEMPLATES = templates_of(__package__)
_TEMPLATES.filters["number"] = "{:g}".format


def write_pages(assignment: Assignment, grades: list[Grade]) -> None:
    questions = {task.name: task.question for task in assignment.tasks}
    written = {name: q for name, q in questions.items() if q.by_hand}
    marked = [g for g in grades if g.result]

    def write(path: str, template: str, **values: object) -> None:
        page = _TEMPLATES.get_template(template)
        write_whole(
            assignment.folder / path, page.render(assignment=assignment, written=written, **values)
        )

    for grade in grades:
        write(f"feedback/{grade.student}.html", "feedback.html", grade=grade)
    own = {g.student: _own_answers(assignment, g.student) for g in marked if written}
    write("written.html", "written.html", grades=marked, own_answers=own)
    write("review.html", "review.html", grades=[grade for grade in grades if grade.doubts])

    summaries = [
        summarise(question, [g.result.outcomes[name].verdict for g in marked if g.result])
        for name, question in questions.items()
        if name not in written
    ]
    write(
        "summary.html",
        "summary.html",
        grades=marked,
        waiting=sum(grade.is_waiting for grade in marked),
        median=statistics.median([grade.total for grade in marked] or [0]),
        summaries=sorted(summaries, key=lambda summary: -summary.missed),
    )


def _own_answers(assignment: Assignment, student: str) -> dict[str, str]:
    """The right answers on one student's data, for a reader to hold their prose against."""
    data = assignment.handout(student).data
    return {t.name: t.question.shown_answer(data) for t in assignment.tasks if t.question.personal}
