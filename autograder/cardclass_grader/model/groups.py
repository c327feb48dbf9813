"""Students who hand in one piece of work together."""

from dataclasses import dataclass, field

from cardclass_grader.model.students import Person


@dataclass(eq=False)
class Group:
    """What any member hands in, or what is handed in under its name, is the work of them all."""

    name: str
    members: list[Person] = field(default_factory=list)
