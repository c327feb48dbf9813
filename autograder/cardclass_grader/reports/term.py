"""The report on a whole term: a row a student, and a column an assignment."""

import statistics
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from cardclass_grader.course.student_grade import StudentGrade
from cardclass_grader.reports.class_page import commonest_mistakes
from cardclass_grader.reports.render import render
from cardclass_grader.reports.sheet import as_text, csv_bytes

#: As percentages: the score below which work is weak, and a fall that is worth a word.
_WEAK, _FALL = 50, 20


@dataclass
class TermRow:
    student: str
    name: str = ""
    #: By assignment.
    grades: dict[str, StudentGrade] = field(default_factory=dict)

    def cell(self, assignment: str) -> str:
        """The final score, or the word for why there is none."""
        grade = self.grades.get(assignment)
        if grade is None or grade.hold == "missing":
            return "missing"
        if grade.status == "excused":
            return "excused"
        return "unfinished" if grade.hold else f"{grade.score:g}"

    @property
    def final(self) -> dict[str, StudentGrade]:
        return {name: g for name, g in self.grades.items() if g.status == "graded" and not g.hold}

    @property
    def total(self) -> float:
        return round(sum(grade.score or 0 for grade in self.final.values()), 6)

    @property
    def out_of(self) -> float:
        """Missing work counts here. Work that is excused, or not final yet, does not."""
        missing = (grade for grade in self.grades.values() if grade.hold == "missing")
        return round(sum(grade.max_score for grade in (*self.final.values(), *missing)), 6)


def term_rows(grades: Mapping[str, Sequence[StudentGrade]]) -> list[TermRow]:
    rows: dict[str, TermRow] = {}
    for assignment, everyone in grades.items():
        for grade in everyone:
            row = rows.setdefault(grade.student, TermRow(grade.student))
            row.name, row.grades[assignment] = row.name or grade.name, grade
    return sorted(rows.values(), key=lambda row: (row.name or row.student).casefold())


def term_sheet(assignments: Sequence[str], rows: Sequence[TermRow]) -> bytes:
    lines = (
        [as_text(row.student), as_text(row.name), *map(row.cell, assignments), f"{row.total:g}"]
        for row in rows
    )
    return csv_bytes(["student", "name", *map(as_text, assignments), "total"], lines)


def term_page(
    title: str, assignments: Sequence[str], rows: Sequence[TermRow], not_due: Mapping[str, set[str]]
) -> str:
    """`not_due` has, by assignment, the students who still have time to hand it in."""
    behind = ((row, list(_signs(row, assignments, not_due))) for row in rows)
    recurring = ((row, _recurring(row)) for row in rows)
    return render(
        "term.html",
        title=title,
        assignments=assignments,
        rows=rows,
        spreads={name: _spread(name, rows) for name in assignments},
        behind=sorted((each for each in behind if each[1]), key=lambda each: -len(each[1])),
        recurring=[each for each in recurring if each[1]],
        weak=_WEAK,
        fall=_FALL,
    )


def _percent(grade: StudentGrade) -> float:
    return 100 * (grade.score or 0) / (grade.max_score or 1)


def _spread(assignment: str, rows: Sequence[TermRow]) -> dict[str, float]:
    """Of the final grades, as percentages. Empty if there is none."""
    shares = sorted(min(100, _percent(r.final[assignment])) for r in rows if assignment in r.final)
    if not shares:
        return {}
    low, median, high = statistics.quantiles(shares * (1 if shares[1:] else 2), method="inclusive")
    spread = {"least": shares[0], "low": low, "median": median, "high": high, "most": shares[-1]}
    return {**spread, "count": len(shares)}


def _signs(
    row: TermRow, assignments: Sequence[str], not_due: Mapping[str, set[str]]
) -> Iterator[str]:
    """Why the student seems to be falling behind."""
    due = [name for name in assignments if row.student not in not_due[name]]
    if missing := [name for name in due if row.cell(name) == "missing"]:
        yield f"Missing: {', '.join(missing)}."
    if final := [(name, _percent(grade)) for name, grade in row.final.items()]:
        *earlier, (name, share) = final
        before = statistics.mean(each for _, each in earlier) if earlier else 0
        if before - share >= _FALL:
            yield f"Fell to {share:.0f}% in {name}, from a mean of {before:.0f}%."
        elif share < _WEAK:
            yield f"{share:.0f}% in {name}."


def _recurring(row: TermRow) -> dict[str, list[str]]:
    """The assignments of each mistake that the student has made in more than one."""
    where = defaultdict(list)
    for assignment, grade in row.grades.items():
        for mistake in commonest_mistakes([grade]):
            where[mistake.name].append(assignment)
    return {name: assignments for name, assignments in where.items() if assignments[1:]}
