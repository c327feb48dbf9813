"""Students who hand in one piece of work together."""

from dataclasses import dataclass, field

from cardclass_grader.model.students import Student


@dataclass(eq=False)
class Group:
    """What any member hands in, or what is handed in under its name, is the work of them all."""

    name: str
    members: list[Student] = field(default_factory=list)
