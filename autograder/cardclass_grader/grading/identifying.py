"""Works out whose each attempt and each folder is. It reads, and changes nothing."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from cardclass.errors import CardclassError
from cardclass_grader.lms.enrolments import enrolments, is_test_student
from cardclass_grader.lms.participants import are_groups, numbers_fit, without_numbers
from cardclass_grader.lms.roster import read_roster
from cardclass_grader.model.attempts import Attempt
from cardclass_grader.model.groups import Group
from cardclass_grader.model.settings import SETTINGS_FILE
from cardclass_grader.model.spelling import name_forms, squashed
from cardclass_grader.model.students import (
    GROUP,
    MOODLE,
    PLAIN,
    ClassList,
    Enrolment,
    Identity,
    Person,
)
from cardclass_grader.store.coursework import Coursework
from cardclass_grader.store.digests import digest
from cardclass_grader.store.ledger import Ledger, Placement, known_students

Rows = Sequence[Enrolment]


def roster_of(work: Coursework) -> Rows:
    """Empty if the course has no roster."""
    return enrolments(read_roster(work.rules.roster), work.assignment) if work.rules.roster else []


class Roll:
    """The class, as the roster, the last export's sheet, the course and the downloads show it."""

    def __init__(
        self, work: Coursework, roster: Rows, ledger: Ledger, placements: Mapping[str, Placement]
    ) -> None:
        self._rules = work.rules
        self._class = ClassList()
        self._is_roster_newer = bool(ledger.sheet) and digest(roster) != ledger.roster_then
        sheet = work.rules.group_sheet
        in_groups = enrolments(read_roster(sheet), work.assignment) if sheet else []
        if sheet and not any(row.group for row in in_groups):
            raise CardclassError(f"{sheet} names no group. Head a column of it with group.")
        self._group_names = {
            squashed(name): name
            for name in [
                *(r.group for r in [*roster, *ledger.sheet, *in_groups]),
                *work.rules.groups,
            ]
            if squashed(name)
        }
        attempts = list(ledger.attempts.values())
        senders = [a.sender for a in attempts if a.source == MOODLE or a.migrated]
        participants = [who for who in senders if who.kind == MOODLE]
        by_groups = are_groups(participants, self._group_names, [*roster, *ledger.sheet])
        self._moodle_groups = {(who.chief_id, who.name) for who in participants if by_groups}
        participants = [] if by_groups else participants

        #: Whether the last export's sheet is Moodle's worksheet for another assignment.
        self.is_sheet_foreign = not numbers_fit(ledger.sheet, participants)
        numbered = [] if self.is_sheet_foreign else [r for r in ledger.sheet if MOODLE in r.ids]
        if not numbers_fit(roster, participants or numbered):
            roster = without_numbers(roster)
        students = self._class.add_rows(roster)
        #: Those on the roster, and those in the last export's sheet.
        self.listed = [
            s for s, row in zip(students, roster, strict=True) if not is_test_student(row)
        ]
        self.in_sheet = self._class.add_rows([] if self.is_sheet_foreign else ledger.sheet)
        grouped = self._class.add_rows([replace(row, group="") for row in in_groups])

        #: By the student's id in the course. A folder that is a group's has nobody.
        self.owners: dict[str, Person] = {}
        #: By the attempt's key: who handed it in, and why that needs confirming.
        self.senders: dict[str, Person] = {}
        self.doubts: dict[str, str] = {}
        self.groups: dict[Person, Group] = {}
        self.warnings: list[str] = []
        #: Each student's own attempts and their group's, in the order of taking in.
        self.attempts: dict[Person, list[Attempt]] = defaultdict(list)
        named = self._recognise(known_students(work.course), placements, attempts)
        self._form_groups(list(zip(grouped, in_groups, strict=True)), named, bool(roster))
        self._share_out(attempts, named)

    def is_known(self, label: str) -> bool:
        return squashed(label) in self._group_names or bool(self._find(label))

    def taken_ids(self) -> set[str]:
        return {each for student in self._class.students for each in student.filed_as}

    def rows_of(self, student: Person) -> Rows:
        """The newest first."""
        return student.rows if self._is_roster_newer else student.rows[::-1]

    def uploads_of(self, student: Person) -> dict[str, str]:
        """The LMS takes feedback on an upload once: from its sender, or a group's first member."""
        first = self.groups[student].members[0] if student in self.groups else student
        return {
            "brightspace" if attempt.source == "brightspace" else "canvas": attempt.upload
            for attempt in sorted(self.attempts.get(student, ()), key=lambda a: a.order or 0)
            if attempt.upload and self.senders.get(attempt.key, first) is student
        }

    def _find(self, label: str) -> list[Person]:
        return self._class.find(Identity({PLAIN: label}))

    def _group_of(self, who: Identity) -> str | None:
        """The known group under whose name this was handed in, if any."""
        if who.kind == MOODLE and (who.chief_id, who.name) not in self._moodle_groups:
            return None
        label = who.ids.get(GROUP, who.name)
        if who.kind not in (GROUP, MOODLE, "canvas"):
            label = who.chief_id
            if squashed(label) in self._group_names and self._class.find(who):
                return None
        return self._group_names.get(squashed(label))

    def _as_person(self, who: Identity) -> Identity | None:
        """None for a group whose members are known. Canvas names a member as well."""
        if who.kind != "canvas" and self._group_of(who):
            return None
        if who.kind == MOODLE and (who.chief_id, who.name) in self._moodle_groups:
            return replace(who, ids={GROUP: who.name})
        return who

    def _recognise(
        self,
        known: Mapping[str, Identity],
        placements: Mapping[str, Placement],
        attempts: Sequence[Attempt],
    ) -> dict[str, str]:
        """Returns the group's name for each attempt that bears one, by the attempt's key."""
        named = {a.key: name for a in attempts if (name := self._group_of(a.sender))}
        filed = {
            student: _with_known_ids(replace(who, filed_as=student), known.get(student))
            for student, placement in placements.items()
            if (who := self._as_person(placement.owner))
        }
        others = [who for student, who in known.items() if student not in placements]
        senders = {a.key: who for a in attempts if (who := self._as_person(a.sender))}
        found = self._class.recognise([*filed.values(), *others, *senders.values()])
        self.owners = {student: each.student for student, each in zip(filed, found, strict=False)}
        for (key, who), each in zip(
            senders.items(), found[len(filed) + len(others) :], strict=True
        ):
            self.senders[key] = each.student
            if who.kind == GROUP:
                self.doubts[key] = (
                    f"This is the work of the group {who.chief_id}, whose members are not known. "
                    f"Name them under groups in {SETTINGS_FILE}."
                )
            elif each.doubt:
                self.doubts[key] = each.doubt
        return named

    def _form_groups(
        self, from_sheet: list[tuple[Person, Enrolment]], named: dict[str, str], has_roster: bool
    ) -> None:
        stated = [(student, row.group) for student, row in from_sheet if row.group]
        for name, labels in self._rules.groups.items():
            for label in labels:
                if len(found := self._find(label)) == 1:
                    stated.append((found[0], name))
                elif found or has_roster:
                    self.warnings.append(
                        f"{SETTINGS_FILE} has {label!r} under groups, which fits "
                        f"{'several students' if found else 'no student here'}."
                    )
                else:
                    (new,) = self._class.recognise([Identity({PLAIN: label})])
                    stated.append((new.student, name))
        groups: dict[str, Group] = {}

        def join(student: Person, name: str) -> Group:
            if student not in self.groups:
                self.groups[student] = groups.setdefault(squashed(name), Group(name))
                self.groups[student].members.append(student)
            return self.groups[student]

        for student, name in stated:
            if squashed((group := join(student, name)).name) != squashed(name):
                raise CardclassError(
                    f"{SETTINGS_FILE} puts {student.name or student.label} in "
                    f"two groups, {group.name} and {name}. Leave them in one."
                )
        # A roster's groups may be tutorials. They count once work comes under their name.
        handed_in = {squashed(name) for name in named.values()} - groups.keys()
        for student in self._class.students if handed_in else ():
            name = next((row.group for row in self.rows_of(student) if row.group), "")
            if squashed(name) in handed_in:
                join(student, name)
        for key in named.keys() & self.senders.keys():
            join(self.senders[key], named[key])

    def _share_out(self, attempts: Sequence[Attempt], named: dict[str, str]) -> None:
        groups = {squashed(group.name): group for group in self.groups.values()}
        for attempt in attempts:
            if sender := self.senders.get(attempt.key):
                members = self.groups[sender].members if sender in self.groups else [sender]
            elif group := groups.get(squashed(named[attempt.key])):
                members = group.members
            else:
                members = []
                self.warnings.append(
                    f"The group {named[attempt.key]} has no member, so its work has no mark."
                )
            for student in members:
                self.attempts[student].append(attempt)


def _with_known_ids(who: Identity, known: Identity | None) -> Identity:
    # Moodle's number, as an id in the course, may be somebody else's in another assignment.
    is_other = known and who.kind == MOODLE and not name_forms(who.name) & name_forms(known.name)
    if known is None or is_other:
        return who
    return Identity(who.ids | known.ids | who.ids, known.name or who.name, who.filed_as)
