"""Who a student is: one person, with every id under which rosters and downloads know them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from cardclass_grader.course.names import id_key, may_be_one_name, name_forms
from cardclass_grader.course.records import MOODLE, PLAIN, Enrolment, Identity
from cardclass_grader.lms.systems import SYSTEMS

#: Numbers that an instructor never sees outside a download, so no class list is made of them.
INTERNAL = frozenset({MOODLE, "brightspace"})
#: A system gives a person only one id, so two different ids of such a kind are two people.
_EXCLUSIVE = {*SYSTEMS, "github"}
_COURSE, _MAILBOX = "course", "mailbox"


@dataclass(eq=False)
class Person:
    name: str = ""
    ids: dict[str, str] = field(default_factory=dict)
    #: The ids that they have in the course. There are several if one was linked to another later.
    filed_as: list[str] = field(default_factory=list)
    rows: list[Enrolment] = field(default_factory=list)

    @property
    def lasting_ids(self) -> dict[str, str]:
        """Without Moodle's number, which holds for one assignment."""
        return {kind: each for kind, each in self.ids.items() if kind != MOODLE}

    @property
    def label(self) -> str:
        """Their chief id, or else their name."""
        return next(iter(self.ids.values()), self.name)

    @property
    def id_keys(self) -> list[str]:
        """Every id by which the settings may name them."""
        return [id_key(each) for each in (*self.filed_as, *self.ids.values())]


class Roster:
    """Joins identities into students: by an id, or else by a name that nobody shares."""

    def __init__(self) -> None:
        self.students: list[Person] = []
        self._by_id: dict[str, list[tuple[str, str, Person]]] = defaultdict(list)
        self._by_name: dict[str, list[Person]] = defaultdict(list)
        #: Why each student who was made up, for want of evidence, may be somebody else.
        self._doubts: dict[Person, str] = {}

    def add_rows(self, rows: Sequence[Enrolment]) -> list[Person]:
        """Add one sheet. Each of its rows is another person."""
        shared = _shared_names(rows)
        found = [self.find(row, shared) for row in rows]
        students: dict[Person, Enrolment] = {}
        for row, fits in zip(rows, found, strict=True):
            students[fits[0] if len(fits) == 1 and fits[0] not in students else self._new()] = row
        for student, row in students.items():
            self._learn(student, row)
            student.rows.append(row)
        return list(students)

    def recognise(self, identities: Sequence[Identity]) -> list[tuple[Person, str]]:
        """The student that each identity is, and any doubt. One who fits nobody is a new one."""
        shared, found = _shared_names(identities), {}
        # A typed id comes last, since it may be any of the ids that the others bring.
        for at in sorted(range(len(identities)), key=lambda at: identities[at].kind == PLAIN):
            found[at] = self._recognise(identities[at], shared)
            self._learn(found[at][0], identities[at])
        return [found[at] for at in range(len(identities))]

    def find(self, who: Identity, shared_names: frozenset[str] = frozenset()) -> list[Person]:
        """Those who fit the best evidence that fits anybody."""
        for candidates in self._candidates(who, shared_names):
            if fits := [each for each in candidates if not _differ(each, who, _EXCLUSIVE)]:
                return list(dict.fromkeys(fits))
        return []

    def listed_with(self, ids: Mapping[str, str]) -> set[Person]:
        """Those whose row of a sheet has one of these ids, as an id of the same lasting kind."""
        return {
            student
            for kind, value in ids.items()
            for theirs, _, student in self._by_id.get(id_key(value), ())
            if theirs == kind not in INTERNAL and any(kind in row.ids for row in student.rows)
        }

    def _recognise(self, who: Identity, shared_names: frozenset[str]) -> tuple[Person, str]:
        fits = self.find(who, shared_names)
        if len(fits) == 1:
            return fits[0], self._doubts.get(fits[0], "")
        label = who.chief_id if who.kind == PLAIN else who.name or who.chief_id
        chief = [s for s in fits if who.chief_id in [*s.filed_as, *list(s.ids.values())[:1]]]
        if len(chief) == 1:
            doubt = f"The id {label} also fits another student. Confirm whose work this is."
            return chief[0], doubt
        unsure = any(each.rows or who.kind == PLAIN for each in self.find(who))
        student = self._new()
        if unsure:
            self._doubts[student] = f"{label} fits several students. Confirm whose work this is."
        return student, self._doubts.get(student, "")

    def _candidates(self, who: Identity, shared_names: frozenset[str]) -> Iterator[list[Person]]:
        forms = name_forms(who.name or who.ids.get(PLAIN, ""))
        named = [student for form in sorted(forms) for student in self._by_name.get(form, ())]
        hits = [
            (kind, theirs, text == value, student)
            for kind, value in who.ids.items()
            for theirs, text, student in self._by_id.get(id_key(value), ())
            if _is_evidence(who, kind, student, theirs, named)
        ]
        for own in who.ids:
            yield [s for kind, theirs, _, s in hits if kind == theirs == own != PLAIN]
        yield [student for _, theirs, exact, student in hits if exact and theirs != _MAILBOX]
        yield [student for _, theirs, _, student in hits if theirs != _MAILBOX]
        yield [student for *_, student in hits]
        if not forms & shared_names:
            yield [each for each in named if not _differ(each, who, who.ids.keys() - {PLAIN})]

    def _new(self) -> Person:
        self.students.append(Person())
        return self.students[-1]

    def _learn(self, student: Person, who: Identity) -> None:
        # A typed id is kept only where there is no other, so that a corrected roster can move it.
        is_known = bool(student.ids)
        for kind, value in who.ids.items():
            if kind not in student.ids and not (kind == PLAIN and is_known):
                student.ids[kind] = value
                self._by_id[id_key(value)].append((kind, value, student))
                if "@" in value:
                    mailbox = value.partition("@")[0]
                    self._by_id[id_key(mailbox)].append((_MAILBOX, mailbox, student))
        if who.filed_as and who.filed_as not in student.filed_as:
            student.filed_as.append(who.filed_as)
            self._by_id[id_key(who.filed_as)].append((_COURSE, who.filed_as, student))
        if who.name and not student.name:
            student.name = who.name
            for form in name_forms(who.name):
                self._by_name[form].append(student)


def match_rows(rows: Sequence[Enrolment], identities: Sequence[Identity]) -> list[int | None]:
    """For each identity, which of a sheet's rows is that student."""
    roster = Roster()
    places = {person: at for at, person in enumerate(roster.add_rows(rows))}
    return [places.get(person) for person, _ in roster.recognise(identities)]


def _is_evidence(
    who: Identity, kind: str, student: Person, theirs: str, named: list[Person]
) -> bool:
    """Whether an equal id shows one person. One system's number can be anybody's in another."""
    if kind == PLAIN:
        return True
    if theirs == _COURSE:
        return False
    if kind == theirs and kind in _EXCLUSIVE - {MOODLE}:
        return True
    if who.ids[kind].isdecimal() and named and student.name and student not in named:
        return False
    if not INTERNAL & {kind, theirs}:
        return True
    # The number in a Moodle download may also be a group's.
    return may_be_one_name(who.name, student.name) if theirs in (kind, PLAIN) else student in named


def _differ(student: Person, who: Identity, kinds: Iterable[str]) -> bool:
    return any(
        id_key(student.ids[kind]) != id_key(who.ids[kind])
        for kind in kinds
        if kind in student.ids and kind in who.ids
    )


def _shared_names(identities: Sequence[Identity]) -> frozenset[str]:
    """The forms of each name that one source gives to two people."""
    people = defaultdict(set)
    for who in identities:
        for form in name_forms(who.name):
            people[form, who.kind].add(who.chief_id or who.filed_as)
    return frozenset(form for (form, _), ids in people.items() if len(ids) > 1)
