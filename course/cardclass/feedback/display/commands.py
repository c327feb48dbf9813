"""Commands to show, as they must be typed on this computer: one replays a failed check's deal."""

import os
import shlex
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

from cardclass.results import Report


def offer_replays(report: Report, file: Path, course: Path | None) -> None:
    """`file` is the one that was checked. Both paths are as the user gave them."""
    where = ["--from", file, *(["--course", course] if course else [])]
    for result in report.results:
        if result.finding and (difference := result.finding.difference) and difference.play:
            difference.replay = command_line("play", *difference.play, *where)


def command_line(*arguments: object) -> str:
    """A `cardclass` command as it must be typed here, with the quotes of this system's shell."""
    join = subprocess.list2cmdline if os.name == "nt" else shlex.join
    return join([*_launcher(), *map(str, arguments)])


def _launcher() -> list[str]:
    """The bundle's README has students run cardclass from an environment that is not on PATH."""
    script = shutil.which("cardclass", path=sysconfig.get_path("scripts"))
    if script is None:
        return [sys.executable, "-m", "cardclass"]
    if (on_path := shutil.which("cardclass")) and Path(on_path).samefile(script):
        return ["cardclass"]
    is_below = Path.cwd() in Path(script).parent.parents
    return [os.path.relpath(script) if is_below else script]
