"""The plain data that a course's database holds."""

from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Literal

from cardclass.errors import Unreadable
from cardclass.results import Report
from cardclass_grader.course.names import name_and_id

#: The kind of an id that a person typed, as in a file's name. It may be any id, or a name.
#: It is also the source of files that the instructor gathered.
PLAIN = "plain"
#: The kind under which an identity holds a group's name.
GROUP = "group"
#: Moodle numbers its participants anew for each assignment.
MOODLE = "moodle"
#: The source of what was found in submitted/, where a person or nbgrader's exchange put it.
IN_PLACE = "submitted"

# Reasons for a review. A confirmation is stored with the words, so new words ask for it again.
NO_POINTS = "It earns no points."
LATE_FLAG = (
    "The LMS flags this as late, and gives no time. Set late_flag_days or days_late in "
    "cardclass.toml, or confirm the score."
)
SCORES_LESS = (
    "This work scores less than the work that it replaced ({:g}), and has no time to show that it "
    "is the later."
)
NO_TIME = (
    "Nothing says when this was handed in. Enter days_late in cardclass.toml, or confirm that it "
    "was on time."
)


@dataclass
class Entered:
    """A mark, extra credit or a comment. None is one that was removed."""

    value: float | str | None
    #: The key of the attempt that it was for.
    attempt: str
    #: A digest of its files and, for a mark, of the cell's scores. Empty if those are not known.
    work: str
    #: Whether it was this member's own, in a group that they have left. It waits for their return.
    is_dormant: bool = False


#: One student's, by the cell or by a key such as "comment on question". The newest is last.
Memory = dict[str, list[Entered]]


@dataclass
class Identity:
    """What one source says of who somebody is."""

    #: By kind, such as {"canvas": "4021", "login": "slee"}. The source's chief id comes first.
    ids: dict[str, str] = field(default_factory=dict)
    name: str = ""
    #: Their id in the course's gradebook, if the source is the course itself.
    filed_as: str = ""

    @property
    def kind(self) -> str:
        return next(iter(self.ids), "")

    @property
    def chief_id(self) -> str:
        return self.ids.get(self.kind, "")


@dataclass
class Enrolment(Identity):
    """A row of a roster or an LMS's sheet, with what it says about one assignment."""

    group: str = ""
    #: None if the sheet has no column for the assignment.
    excused: bool | None = None
    #: Moodle's words on the submission and on its time. None in any other sheet.
    status: str | None = None
    modified: str = ""
    #: Whether Moodle will refuse a new grade.
    locked: bool = False
    #: The end of `name`, if the sheet has a column for it.
    last_name: str = field(default="", repr=False)
    section: str = field(default="", repr=False)


@dataclass
class AssignmentState:
    #: The digest of the source from which release/ was made. Empty until it is made whole.
    released: str = ""
    #: The due date that the settings have put into the gradebook.
    due: datetime | None = None
    #: The rows of the LMS's sheet that `export` was last given, and a digest of the roster then.
    sheet: list[Enrolment] = field(default_factory=list)
    roster_then: str = ""
    #: Whether nbgrader marks it. It may then have several notebooks, under any names.
    is_plain: bool = False
    #: What its cells were worth when the gradebook was last read.
    points: dict[str, float] = field(default_factory=dict)
    #: Which file has turned out to be an older copy, until that is dealt with.
    older: Literal["", "database", "gradebook"] = ""


@dataclass
class Attempt:
    """One handing-in."""

    #: The LMS, PLAIN or IN_PLACE.
    source: str
    sender: Identity
    #: The source's own order, in which a later attempt is higher.
    order: int | None = None
    submitted: datetime | None = None
    #: Whether the LMS calls it late, or None if the download does not say.
    late_flag: bool | None = None
    #: The newest date on its files, in seconds. It can order attempts, but never makes one late.
    dated: float | None = None
    #: The LMS's name for the upload, under which it takes the feedback back.
    upload: str = ""
    #: The key by which nbgrader's exchange returns feedback.
    secret: str = ""
    notes: list[str] = field(default_factory=list)
    #: Why a person should confirm whose it is, or when it came.
    doubts: list[str] = field(default_factory=list)

    #: From here on, what the course adds. The key is unique within the assignment.
    key: str = ""
    #: The name of the download that brought it, and when the course got it.
    download: str = ""
    received: datetime | None = None
    #: Digests of its files: with their names, and of their contents alone.
    files: str = ""
    contents: str = ""
    #: The run that took it in, and the last that brought a new copy of it. Runs count up.
    run: int = 0
    copied_run: int = 0
    #: Whether the instructor has deleted the student's folder in submitted/ since.
    withdrawn: bool = False

    @property
    def is_by_hand(self) -> bool:
        """Whether giving it to cardclass says that it is newer than what the course has."""
        return self.source in (PLAIN, IN_PLACE)

    @property
    def origin(self) -> str:
        return self.download or "submitted/"


@dataclass
class Download:
    """What one run took in. It has no name if that was found in submitted/."""

    name: str
    #: One that has the key of an earlier attempt says more of that attempt.
    attempts: list[Attempt]
    #: The files in it that belong to nobody.
    strays: list[str] = field(default_factory=list)
    is_undone: bool = False


@dataclass
class Owner:
    """A student who has work in an assignment, and what their folder in submitted/ holds."""

    #: What finds this student again, with or without the roster.
    identity: Identity
    #: The key of the attempt that counts. Empty for a folder that is about to be removed.
    attempt: str = ""
    #: The digest of the folder's files, and the time in its timestamp.txt.
    files: str = ""
    submitted: datetime | None = None
    #: False until the folder holds those. After that, any others were put there by hand.
    is_placed: bool = True
    #: The key of the result that the student has. In a plain assignment, the digest of the files.
    result: str = ""
    #: Whether the gradebook and autograded/ show it for this attempt.
    is_saved: bool = False
    #: In a plain assignment, whether nbgrader must mark it again though the work is the same.
    is_outdated: bool = False
    #: What each cell is worth to this student, where the gradebook says otherwise.
    points: dict[str, float] = field(default_factory=dict)
    #: What each written question is worth to their cohort, and so what a mark is out of.
    questions: dict[str, float] = field(default_factory=dict)
    #: The `days_late` that the settings give, and the files that counted when they first did.
    days_late: int | None = None
    days_late_for: str = ""
    #: Those under which the work was filed before, and may be in a marking sheet that is out.
    former_ids: list[str] = field(default_factory=list)
    #: Each that the student has had, for the same reason.
    names: list[str] = field(default_factory=list)


@dataclass
class StoredResult:
    """What some checks made of some files, whoever handed them in."""

    #: Digests of the files, and of the course's own checks and weights.
    files: str
    checks: str
    #: The version of the kit that marked them.
    version: str
    #: The file that was marked, from the student's folder in submitted/.
    file: str = ""
    #: Either the marks, or why there are none.
    report: Report | None = None
    unreadable: str = ""
    #: What each step's cell was worth then, and so what a mark by hand is out of.
    points: dict[str, float] = field(default_factory=dict)

    def with_outcome(self, outcome: Report | Unreadable) -> "StoredResult":
        if isinstance(outcome, Unreadable):
            return replace(self, unreadable=str(outcome))
        return replace(self, report=outcome)


@dataclass(frozen=True)
class Review:
    """A reason for a person to look at a student's grade."""

    reason: str
    #: The digest of the work that gives the reason. Empty for one that lasts until it is resolved.
    files: str = ""
    #: A key of `Memory`, if entering something there also ends it.
    cell: str = ""
    resolved: datetime | None = None


@dataclass(frozen=True)
class ImportedValue:
    """A mark or a comment from a marking sheet: its digest, the sheet's id and the file's path."""

    column: str
    value: str
    sheet: str
    file: str


@dataclass(frozen=True)
class Grounds:
    """What a grade rests on. The part that differs from last time is why it has moved."""

    #: A digest of the files that were marked, and where they came from.
    work: str = ""
    origin: str = field(default="", compare=False)
    #: What the checks gave, and could give.
    automatic: float | None = None
    max_score: float = 0
    #: The points entered by hand, by cell.
    by_hand: dict[str, float] = field(default_factory=dict)
    days_late: int = 0
    penalty_per_day: float = 0
    excused: bool = False
    #: A digest of the weights and limits.
    settings: str = field(default="", compare=False)


@dataclass(frozen=True)
class MarkChange:
    """A line of a student's history."""

    #: In UTC, as ISO 8601.
    time: str
    student: str
    name: str
    before: float | None
    after: float | None
    why: str
    grounds: Grounds
    #: Whether it is of the assignment's first run, when every mark is new.
    is_first: bool = False

    @property
    def has_moved(self) -> bool:
        return self.before != self.after and not self.is_first

    def __str__(self) -> str:
        who = name_and_id(self.name, self.student)
        before, after = ("no mark" if s is None else f"{s:g}" for s in (self.before, self.after))
        verb = "went"
        if self.before is not None and self.after is not None:
            verb = "rose" if self.after > self.before else "fell"
        return f"{who} {verb} from {before} to {after}: {self.why}."
