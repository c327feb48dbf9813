"""Works out whose each attempt and each folder is. It reads, and changes nothing."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from cardclass.errors import CardclassError
from cardclass_grader.course.context import AssignmentContext
from cardclass_grader.course.database import Database
from cardclass_grader.course.files import digest
from cardclass_grader.course.names import id_key, name_forms, squashed
from cardclass_grader.course.records import (
    GROUP,
    IN_PLACE,
    MOODLE,
    PLAIN,
    Attempt,
    Enrolment,
    Identity,
)
from cardclass_grader.course.settings import SETTINGS_FILE
from cardclass_grader.lms.columns import enrolments, is_test_student
from cardclass_grader.lms.moodle import are_groups, numbers_fit, without_numbers
from cardclass_grader.lms.roster import read_roster
from cardclass_grader.submissions.roster import Person, Roster

Rows = Sequence[Enrolment]
_OTHER_IDS = (
    "This was put into submitted/ before the roster gave that student's id to another. Confirm "
    "whose work it is."
)


@dataclass(eq=False)
class Group:
    """What any member hands in, or what is handed in under its name, is the work of them all."""

    name: str
    members: list[Person] = field(default_factory=list)


def roster_of(context: AssignmentContext) -> Rows:
    """The rows of the course's roster, if it has one."""
    path = context.rules.roster
    return enrolments(read_roster(path), context.assignment) if path else []


class Ownership:
    """The class, as the roster, the last export's sheet, the course and the downloads show it."""

    def __init__(self, context: AssignmentContext, db: Database, roster: Rows) -> None:
        state = db.state()
        self._class = Roster()
        self.is_roster_newer = bool(state.sheet) and digest(roster) != state.roster_then
        groups, in_groups = context.rules.groups, []
        if not isinstance(groups, dict):
            in_groups = enrolments(read_roster(groups), context.assignment)
            if not any(row.group for row in in_groups):
                raise CardclassError(f"{groups} names no group. Head a column of it with group.")
        self._stated_groups = groups if isinstance(groups, dict) else {}
        self.owners = {student: each for student, each in db.owners.read().items() if each.attempt}
        self.by_key = db.attempts()
        names = [*(row.group for row in [*roster, *state.sheet, *in_groups]), *self._stated_groups]
        self._group_names = {squashed(name): name for name in names if squashed(name)}
        attempts = list(self.by_key.values())
        senders = [a.sender for a in attempts if a.source == MOODLE]
        participants = [who for who in senders if who.kind == MOODLE]
        by_groups = are_groups(participants, self._group_names, [*roster, *state.sheet])
        # A group keeps its number when it is renamed, so each of its names leads to the newest.
        sent = [(who.chief_id, who.name) for who in participants if by_groups]
        newest = dict(sent)
        self._moodle_groups = {(number, name): newest[number] for number, name in sent}
        self._participants = participants = [] if by_groups else participants

        sheet = state.sheet if numbers_fit(state.sheet, participants) else []
        numbered = [row for row in sheet if MOODLE in row.ids]
        if not numbers_fit(roster, participants or numbered):
            roster = without_numbers(roster)
        students = self._class.add_rows(roster)
        #: Those on the roster.
        self.listed = {
            s: r for s, r in zip(students, roster, strict=True) if not is_test_student(r)
        }
        self._class.add_rows(sheet)
        grouped = self._class.add_rows([replace(row, group="") for row in in_groups])

        #: By the student's id in the course. A folder that is a group's has nobody.
        self.people: dict[str, Person] = {}
        #: By the attempt's key: who handed it in, and why that needs confirming.
        self.senders: dict[str, Person] = {}
        self.doubts: dict[str, str] = {}
        self.groups: dict[Person, Group] = {}
        self.warnings: list[str] = []
        #: Each student's own attempts and their group's, in the order of taking in.
        self.attempts: dict[Person, list[Attempt]] = defaultdict(list)
        named = self._recognise(db.students.read(), attempts)
        self._form_groups(list(zip(grouped, in_groups, strict=True)), named, bool(roster))
        self._share_out(attempts, named)

    def require_fit(self, path: Path, rows: Rows) -> None:
        """Refuse the sheet of another assignment or class."""
        if not numbers_fit(rows, self._participants):
            raise CardclassError(
                f"{path} does not have the download's participant numbers or groups, so it belongs "
                "to another assignment. Download this assignment's grading worksheet."
            )
        found = (person for row in rows for person in self._class.find(row))
        if {*self.attempts, *self.people.values()}.isdisjoint(found):
            raise CardclassError(
                f"No student in {path} has the id or the name of one who was graded. "
                "Use this class's sheet; an anonymous download fits none."
            )

    def is_known(self, label: str) -> bool:
        return squashed(label) in self._group_names or bool(self._find(label))

    def taken_ids(self) -> set[str]:
        return {each for student in self._class.students for each in student.filed_as}

    def rows_of(self, student: Person) -> Rows:
        """Their rows of the roster and the LMS's sheet, the newest first."""
        return student.rows if self.is_roster_newer else student.rows[::-1]

    def folders_of(self, student: Person) -> list[str]:
        """Their folders in submitted/. There are two if two ids have turned out to be one."""
        return [each for each in student.filed_as if self.people.get(each) is student]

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
        label = who.ids.get(GROUP, who.name)
        if who.kind == MOODLE:
            label = self._moodle_groups.get((who.chief_id, who.name), "")
        elif who.kind not in (GROUP, "canvas"):
            label = who.chief_id
            if squashed(label) in self._group_names and self._class.find(who):
                return None
        return self._group_names.get(squashed(label))

    def _as_person(self, who: Identity) -> Identity | None:
        """None for a group whose members are known. Canvas names a member as well."""
        if who.kind != "canvas" and self._group_of(who):
            return None
        if who.kind == MOODLE and (name := self._moodle_groups.get((who.chief_id, who.name))):
            return replace(who, ids={GROUP: name})
        return who

    def _recognise(self, known: Mapping[str, Identity], attempts: list[Attempt]) -> dict[str, str]:
        """Returns the group's name for each attempt that bears one, by the attempt's key."""
        named = {a.key: name for a in attempts if (name := self._group_of(a.sender))}
        filed = {
            student: _with_known_ids(replace(who, filed_as=student), known.get(student))
            for student, owner in self.owners.items()
            if (who := self._as_person(owner.identity))
        }
        for student, who in filed.items():
            if corrected := self._corrected(who):
                filed[student] = corrected
                self.owners[student].identity = replace(corrected, filed_as="")
        others = [self._corrected(who) or who for s, who in known.items() if s not in self.owners]
        senders = {a.key: who for a in attempts if (who := self._as_person(a.sender))}
        found = self._class.recognise([*filed.values(), *others, *senders.values()])
        self.people = {student: person for student, (person, _) in zip(filed, found, strict=False)}
        del found[: len(filed) + len(others)]
        for (key, who), (person, doubt) in zip(senders.items(), found, strict=True):
            self.senders[key] = person
            if who.kind == GROUP:
                self.doubts[key] = (
                    f"This is the work of the group {who.chief_id}, whose members are not known. "
                    f"Name them under groups in {SETTINGS_FILE}."
                )
            elif doubt:
                self.doubts[key] = doubt
            elif self.by_key[key].source == IN_PLACE and self._has_anothers_id(who, person):
                self.doubts[key] = _OTHER_IDS
        return named

    def _has_anothers_id(self, who: Identity, person: Person) -> bool:
        listed = (self._class.listed_with({kind: each}) for kind, each in who.ids.items())
        return any(found and person not in found for found in listed)

    def _corrected(self, who: Identity) -> Identity | None:
        """Who is meant, if the roster now gives another student the id that the course uses."""
        ids = {kind: each for kind, each in who.ids.items() if id_key(each) == id_key(who.filed_as)}
        found = self._class.listed_with(ids)
        if len(found) != 1 or found == {*self._class.find(who)}:
            return None
        (person,) = found
        return Identity(person.lasting_ids, person.name, who.filed_as)

    def _form_groups(
        self, from_sheet: list[tuple[Person, Enrolment]], named: dict[str, str], has_roster: bool
    ) -> None:
        stated = [(student, row.group) for student, row in from_sheet if row.group]
        for name, labels in self._stated_groups.items():
            for label in labels:
                if len(found := self._find(label)) == 1:
                    stated.append((found[0], name))
                elif found or has_roster:
                    self.warnings.append(
                        f"{SETTINGS_FILE} has {label!r} under groups, which fits "
                        f"{'several students' if found else 'no student here'}."
                    )
                else:
                    ((new, _),) = self._class.recognise([Identity({PLAIN: label})])
                    stated.append((new, name))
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
