"""Records a course's edition and its whole games, in a process of its own.

Running the right answers changes a process's folder and streams, and no worker may hold them.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from cardclass.errors import CardclassError
from cardclass_grader.course.games import recorded_games
from cardclass_grader.course.suites import recorded_suite
from cardclass_grader.sandbox.launch import WorkerConfig, last_line, launch

#: The exit status after a message that is meant for the instructor.
_TOLD = 2
_FILE = "games.json"


def record(config: WorkerConfig) -> str:
    """The whole games, as `record_games` gives them."""
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as errors:
        with launch(
            "recorder", config, Path(folder), stdout=subprocess.DEVNULL, stderr=errors
        ) as process:
            pass
        if process.returncode:
            errors.seek(0)
            reason = last_line(errors.read())
            raise CardclassError(
                reason if process.returncode == _TOLD else f"A grading process failed: {reason}."
            )
        return Path(folder, _FILE).read_text(encoding="utf-8")


if __name__ == "__main__":
    given = WorkerConfig.from_text(sys.argv[1])
    try:
        suite = recorded_suite(given.assignment_id, given.course_dir, given.weights)
        Path(_FILE).write_text(recorded_games(suite, given.course_dir), encoding="utf-8")
    except CardclassError as error:
        print(*str(error).split(), file=sys.stderr)
        sys.exit(_TOLD)
