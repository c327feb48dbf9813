"""The layout without an LMS: `<student>.ipynb`, `<student>.py` or `<student>/…`.

They may stand in folders, such as one for each section. A student's folder may be a repository
from GitHub Classroom.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from datetime import tzinfo

from cardclass_grader.course.dates import TIMESTAMP_NAME, parse_timestamp
from cardclass_grader.course.names import squashed, words
from cardclass_grader.course.records import PLAIN, Attempt, Identity
from cardclass_grader.lms.entries import DownloadedFile
from cardclass_grader.lms.layouts import Claim, IsKnown

# What students hand in, rightly or not. A PDF must come out as that student's unreadable work.
_WORK = re.compile(
    r"(?P<stem>.+?)(?: ?\(\d+\))?\.(?:ipynb|py|pdf|html?|docx?|zip)(?: ?\(\d+\))?(?:\.\w{1,5})?",
    re.IGNORECASE,
)
#: What work is called, and what people and their programs add to that. None of it is a person.
_ANY_WORK = r"untitled\d*|(?:assignment|homework|hw|lab)[\W_]*\d{0,2}"
_ADDED = re.compile(
    r"copy\d*|kopie|copie|copia|of|von|van|de|di|my|final|new|old|fixed|done|completed?|updated"
    r"|solutions?|answers?|submissions?|repos|repositories|checkpoint|draft|version|v?\d\d?"
)
_SECTION = re.compile(r"(?i)(section|sec|class|period|tutorial|seminar|cohort)([\W_]+\w+|\d+)")

_Folders = Mapping[str, list[DownloadedFile]]


def is_work(entry: DownloadedFile) -> bool:
    return bool(_WORK.fullmatch(entry.name))


class PlainLayout:
    def __init__(self, assignment_id: str, is_known: IsKnown, zone: tzinfo | None) -> None:
        self._assignment_id, self._is_known, self._zone = assignment_id, is_known, zone
        title = r"[\W_]*".join(map(re.escape, words(assignment_id)))
        self._title = re.compile(rf"(?i)(?<![^\W_])(?:{title}|{_ANY_WORK})(?![^\W\d_]|\d\d\d)")
        #: How the folders were read, where their names and the roster did not settle it.
        self.warnings: list[str] = []

    def claims(self, entries: list[DownloadedFile], depth: int = 0) -> Iterator[Claim]:
        """Of the entries of one folder that holds students."""
        loose, folders = defaultdict(list), _folders(entries, depth)
        for entry in entries:
            if len(entry.parts) == depth + 1 and is_work(entry):
                loose[_stem(entry.name)].append(entry)
        for stem, files in loose.items():
            if not self._names_nobody(stem):
                yield self._claim(self._sender(stem), files)
        with_work = {name: each for name, each in folders.items() if any(map(is_work, each))}
        logins = self._github_logins(folders, depth)
        sections = self._sections(with_work, depth, is_all=not loose) - logins.keys()
        sections |= self._holding_repositories(with_work, depth, logins)
        crowded = {
            name
            for name, files in with_work.items()
            if name not in sections and self._could_be_students(files, depth + 1)
        }
        # Where half of the folders look like sections, one with a single notebook may be too.
        unsure = with_work.keys() if 2 * len(crowded) >= len(with_work) else crowded
        for name, files in folders.items():
            if name in sections or self._names_nobody(name):
                yield from self.claims(files, depth + 1)
            elif name in logins:
                yield self._claim(Identity({"github": logins[name], PLAIN: name}), files)
            else:
                yield from self._folder(name, files, depth + 1, name in unsure)

    def _folder(
        self, name: str, entries: list[DownloadedFile], depth: int, is_unsure: bool
    ) -> Iterator[Claim]:
        # In nbgrader's submitted/, a student's folder holds a folder for each assignment.
        stamped = {e.parts[depth] for e in entries if e.parts[depth + 1 :] == (TIMESTAMP_NAME,)}
        others = stamped - {self._assignment_id}
        if own := [entry for entry in entries if entry.parts[depth] not in others]:
            claim = self._claim(self._sender(name), own)
            is_titled = any(map(self._names_nobody, _children(own, depth)))
            if is_unsure and not (is_titled or self._is_known(name)):
                claim.attempt.doubts.append(
                    f"The folder {name} was read as one student's, but may be a section's."
                )
            yield claim

    def _claim(self, sender: Identity, entries: list[DownloadedFile]) -> Claim:
        dates = (entry.dated for entry in entries if entry.dated)
        attempt = Attempt(PLAIN, sender, dated=max(dates, default=None))
        for entry in entries:
            if entry.name == TIMESTAMP_NAME:
                attempt.submitted = attempt.submitted or parse_timestamp(
                    entry.beginning(), [self._zone]
                )
        return Claim(attempt, [(e, "" if e.name == TIMESTAMP_NAME else e.name) for e in entries])

    def _sender(self, label: str) -> Identity:
        """`slee_playlist` is slee's, if the class has a slee."""
        pieces = re.split(r"([\s_()-]+)", self._title.sub(" ", label))
        rest = "".join(p for p in pieces if not _ADDED.fullmatch(p.casefold())).strip(" _-().")
        is_theirs = rest not in ("", label) and not self._is_known(label) and self._is_known(rest)
        return Identity({PLAIN: rest if is_theirs and self._title.search(label) else label})

    def _names_nobody(self, label: str) -> bool:
        rest, titles = self._title.subn(" ", label)
        is_generic = bool(titles) and all(map(_ADDED.fullmatch, words(rest)))
        return is_generic and not self._is_known(label)

    def _sections(self, folders: _Folders, depth: int, is_all: bool) -> set[str]:
        """The folders that hold students, and are not one student's."""
        inside = {name: _children(files, depth + 1) for name, files in folders.items()}
        unknown = [name for name in folders if not self._is_known(name)]
        sections = set()
        for name in unknown:
            children = inside[name]
            named = [child for child in children if not self._names_nobody(child)]
            files = [entry for entry in folders[name] if is_work(entry)]
            is_one_file = len(files) == 1 and len(files[0].parts) == depth + 2
            # As when a folder is zipped.
            is_wrapper = is_all and len(folders) == 1 and not is_one_file
            if 2 * sum(map(self._is_known, named)) > len(children) or (
                2 * len(named) > len(children) and (is_wrapper or _SECTION.fullmatch(name))
            ):
                sections.add(name)
        # Students' folders share the names of their files, and sections do not.
        rest = [name for name in unknown if name not in sections]
        names = Counter(child for name in rest for child in inside[name])
        if (
            is_all
            and len(folders) == len(unknown) > 1
            and max(names.values(), default=2) == 1
            and all(self._could_be_students(folders[name], depth + 1) for name in rest)
        ):
            self.warnings.append(
                f"The folders {', '.join(rest)} were read as holding several students each. "
                "If each is one student's, name a roster and grade again."
            )
            sections.update(rest)
        return sections

    def _holding_repositories(
        self, folders: _Folders, depth: int, logins: Mapping[str, str]
    ) -> set[str]:
        """The folders of several repositories. Their names may pass for one: `playlist-monday`."""
        users: dict[str, list[str]] = {}
        sure = set()
        for name, files in folders.items():
            work, level = list(filter(is_work, files)), depth + 1
            if self._is_known(logins.get(name, name)) or _is_clone(work, depth):
                continue
            # There may be more wrappers inside, as in `cs101/playlist-submissions`.
            while [len(each) for each in _folders(work, level).values()] == [len(work)]:
                level += 1
            inner = self._github_logins(_folders(work, level), level)
            if 2 * len(inner) > max(2, len(_children(work, level))):
                users[name] = list(inner.values())
                if _is_clone(work, level) or any(map(self._is_known, users[name])):
                    sure.add(name)
        # Otherwise `playlist-part1` and `playlist-part2` may be folders that a student made.
        everyone = [user for each in users.values() for user in each]
        is_class = len(users) == len(folders) and len(set(everyone)) == len(everyone)
        return set(users) if is_class else sure

    def _could_be_students(self, entries: list[DownloadedFile], depth: int) -> bool:
        """Whether a folder has notebooks under several names, none of them the assignment's."""
        notebooks = [entry for entry in entries if entry.name.lower().endswith(".ipynb")]
        children = _children(notebooks, depth)
        return len(children) > 1 and not any(map(self._names_nobody, children))

    def _github_logins(self, folders: _Folders, depth: int) -> dict[str, str]:
        """The user in each `<assignment>-<user>`. Both parts may hold a hyphen."""
        names = [name for name in folders if "-" in name and not self._is_known(name)]
        names = [name for name in names if not self._names_nobody(name)]
        splits = [(n[: at + 1], n[at + 1 :]) for n in names for at in _hyphens(n)]
        shared = Counter(prefix for prefix, _ in splits)
        known = Counter(prefix for prefix, login in splits if self._is_known(login))
        clones = {n for n in names if _is_clone(folders[n], depth)}
        # Classroom's clone command puts them in `<assignment>-submissions`.
        above = {files[0].parts[depth - 1] for files in folders.values() if depth}

        def evidence(prefix: str) -> tuple[int, bool, int]:
            is_title = squashed(prefix).endswith(squashed(self._assignment_id))
            is_title = is_title or f"{prefix}submissions" in above
            is_cloned = any(name.startswith(prefix) for name in clones)
            return known[prefix], is_title, shared[prefix] * is_cloned

        # Of two prefixes that all the clones share, the longer is the assignment.
        best = max(shared, key=lambda prefix: (evidence(prefix), len(prefix)), default="")
        known_users, is_title, cloned = evidence(best)
        if not (is_title or cloned > 1 or known_users > 1 or (known_users and cloned)):
            return {}
        return {
            name: name.removeprefix(best)
            for name in folders
            if name.startswith(best) and not self._names_nobody(name)
        }


def _folders(entries: list[DownloadedFile], depth: int) -> _Folders:
    folders = defaultdict(list)
    for entry in entries:
        if len(entry.parts) > depth + 1:
            folders[entry.parts[depth]].append(entry)
    return folders


def _is_clone(entries: list[DownloadedFile], depth: int) -> bool:
    return any(len(entry.repository) == depth + 1 for entry in entries)


def _hyphens(name: str) -> Iterator[int]:
    return (at for at, char in enumerate(name[:-1]) if char == "-")


def _stem(name: str) -> str:
    work = _WORK.fullmatch(name)
    return work["stem"] if work else name


def _children(entries: list[DownloadedFile], depth: int) -> set[str]:
    """The names of the files and folders at this depth that are or hold work."""
    return {_stem(entry.parts[depth]) for entry in entries if is_work(entry)}
