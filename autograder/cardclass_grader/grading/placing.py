"""Decides which attempt goes into which folder of submitted/. It changes only the ledger."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from cardclass_grader.grading.identifying import Roll
from cardclass_grader.lms.names import safe_id, with_fingerprint
from cardclass_grader.model.attempts import IN_PLACE, Attempt, is_shown_later, latest, time_and_flag
from cardclass_grader.model.students import GROUP, INTERNAL, MOODLE, PLAIN, Identity, Person
from cardclass_grader.store.coursework import Coursework
from cardclass_grader.store.ledger import Ledger, Placement

NO_TIME = "It came with no time of handing in, so it counts as handed in with the attempt before."


class Placer:
    def __init__(
        self, work: Coursework, ledger: Ledger, roll: Roll, present: set[str], given: set[str]
    ) -> None:
        """`present` has the students whose folder holds work, and `given` this run's attempts."""
        self._work, self._ledger, self._roll = work, ledger, roll
        self._present, self._given = present, given
        self._before, ledger.placements = ledger.placements, {}
        self._folders = defaultdict(list)
        for folder, student in roll.owners.items():
            self._folders[student].append(folder)
        self._taken = {each.casefold() for each in roll.taken_ids()}
        #: The id of each student who has work now.
        self.ids: dict[Person, str] = {}
        self.warnings: list[str] = []

    def place(self) -> None:
        for student, attempts in self._roll.attempts.items():
            self._place(student, attempts)
        for folder, before in self._before.items():
            heir = self._heir(folder, before)
            if heir is None:
                self._ledger.placements.setdefault(folder, before)
            elif heir != folder or folder not in self._roll.owners:
                self._ledger.heirs[folder] = heir

    def _heir(self, folder: str, before: Placement) -> str | None:
        """Whose folder has taken this one's place, if any has."""
        owner = self._roll.owners.get(folder)
        if owner and folder in self._ledger.placements:
            return None
        if owner in self.ids:
            return self.ids[owner]
        shared = self._roll.attempts
        heirs = (
            id for s, id in self.ids.items() if any(a.key == before.attempt for a in shared[s])
        )
        return next(heirs, None)

    def _place(self, student: Person, attempts: list[Attempt]) -> None:
        folders = self._folders[student]
        held = {
            folder: self._before[folder].attempt for folder in folders if folder in self._present
        }
        withdrawn = {key for folder in folders for key in self._before[folder].withdrawn}
        if any(self._before[folder].attempt for folder in folders if folder not in held):
            withdrawn |= {attempt.key for attempt in attempts} - {*held.values()}
        withdrawn -= self._given | {*held.values()}
        attempts = [attempt for attempt in attempts if attempt.key not in withdrawn]
        if not attempts:
            for folder in set(folders) - held.keys():
                owner = self._before[folder].owner
                self._ledger.placements[folder] = Placement(owner, withdrawn=sorted(withdrawn))
            return
        chosen, *rivals = last = latest(attempts)
        self._tell_if_passed_over(student, chosen, attempts)
        twins = {f: a for f, key in held.items() for a in last if a.key == key}
        if len({attempt.contents for attempt in twins.values()}) > 1:
            self._keep_apart(student, list(twins))
            return
        folder = self.ids[student] = next(iter(held or folders), "") or self._new_id(student)
        before = self._before[folder] if folder in folders else Placement(self._owner(student))
        now = replace(before, attempt=chosen.key, files=chosen.files, withdrawn=sorted(withdrawn))
        now.submitted, now.late_flag = time_and_flag(chosen, attempts)
        now.notes = [*chosen.notes, *self._notes(student, chosen, attempts, now)]
        now.doubts = [*chosen.doubts, *self._doubts(student, chosen, rivals, attempts)]
        if folder in held and before.files == now.files:
            now.submitted = now.submitted or before.submitted
        else:
            now.replaced_score = self._replaced_score(chosen, held)
        now.pending = folder not in held or (before.files, before.submitted) != (
            now.files,
            now.submitted,
        )
        self._ledger.placements[folder] = now

    def _keep_apart(self, student: Person, folders: list[str]) -> None:
        """Both have been marked, and nothing says which mark should go."""
        doubt = (
            f"{' and '.join(folders)} are one student, and nothing shows which work is the later. "
            "Delete the folder in submitted/ that should not count, and grade again."
        )
        self.ids[student] = folders[0]
        for folder in folders:
            self._ledger.placements[folder] = replace(self._before[folder], doubts=[doubt])

    def _new_id(self, student: Person) -> str:
        if student.filed_as:
            return student.filed_as[0]
        own = [a.sender for a in self._roll.attempts[student] if self._is_own(a, student)]
        is_apt = own and not (student.rows and own[0].kind in {*INTERNAL, GROUP})
        wanted = safe_id(own[0].chief_id if is_apt else student.label)
        while wanted.casefold() in self._taken:
            wanted = with_fingerprint(wanted, student.name)
        self._taken.add(wanted.casefold())
        return wanted

    def _is_own(self, attempt: Attempt, student: Person) -> bool:
        return self._roll.senders.get(attempt.key) is student

    def _owner(self, student: Person) -> Identity:
        """What will find this student again, with or without the roster."""
        for attempt in self._roll.attempts[student]:
            if self._is_own(attempt, student) and attempt.sender.kind != PLAIN:
                return attempt.sender
        lasting = {kind: each for kind, each in student.ids.items() if kind != MOODLE}
        return Identity(lasting or dict(student.ids), student.name)

    def _notes(
        self, student: Person, chosen: Attempt, attempts: Sequence[Attempt], now: Placement
    ) -> Iterator[str]:
        if group := self._roll.groups.get(student):
            yield f"This is the work of the group {group.name}."
        earlier = sum(is_shown_later(chosen, each) for each in attempts)
        if earlier and not (chosen.is_by_hand or chosen.migrated):
            yield f"This is the latest of {earlier + 1} attempts; only it counts."
        if chosen.is_by_hand and not chosen.submitted and (now.submitted or now.late_flag):
            yield NO_TIME

    def _doubts(
        self, student: Person, chosen: Attempt, rivals: list[Attempt], attempts: list[Attempt]
    ) -> Iterator[str]:
        if chosen.key in self._roll.doubts:
            yield self._roll.doubts[chosen.key]
        if others := [each for each in rivals if each.contents != chosen.contents]:
            yield (
                f"Nothing shows which attempt is the latest. The one from {chosen.origin} was "
                f"marked, and not the one from {others[0].origin}, which is kept in "
                f"{self._ledger.files_of(others[0]).relative_to(self._work.course.root).as_posix()}."
            )
        elif student in self._roll.groups and any(
            each.run == chosen.run
            and each.contents != chosen.contents
            and self._roll.senders.get(each.key) is not self._roll.senders.get(chosen.key)
            for each in attempts
        ):
            yield "Members of the group handed in different work, and the latest was marked."

    def _replaced_score(self, chosen: Attempt, held: dict[str, str]) -> float | None:
        scores = [
            record.report.score()
            for folder, key in held.items()
            if chosen.source == PLAIN
            and key != chosen.key
            and not is_shown_later(chosen, self._ledger.attempts[key])
            and (record := self._work.records.record(folder))
            and record.report
        ]
        return max(scores, default=None)

    def _tell_if_passed_over(
        self, student: Person, chosen: Attempt, attempts: Sequence[Attempt]
    ) -> None:
        given = [each for each in attempts if each.key in self._given]
        folders = self._folders[student]
        if not (given and folders) or any(each.contents == chosen.contents for each in given):
            return
        why = "the course has a later attempt, which stands"
        if chosen.source == IN_PLACE:
            why = "submitted/ was changed after this attempt was put there, and the change stands"
        place = os.path.relpath(self._work.folder("submitted", folders[0]))
        self.warnings.append(
            f"{folders[0]}: {why}. To take this one, delete {place} and grade again."
        )
