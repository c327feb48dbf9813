"""The nbgrader_config.py files that apply to a course: its own, and those of a JupyterHub."""

from collections.abc import Sequence
from pathlib import Path

from traitlets.config import Config
from traitlets.config.loader import PyFileConfigLoader

from cardclass.errors import CardclassError

CONFIG_NAME = "nbgrader_config.py"
#: In the first line of the file that cardclass writes, which describes a whole course.
_OURS = b"`cardclass init` wrote"


def config_files(root: Path) -> list[Path]:
    """In the order in which nbgrader reads them, so that the last has the last word."""
    own = [path for path in [root / CONFIG_NAME] if path.is_file()]
    if own and _OURS in own[0].read_bytes():
        return own
    from jupyter_core.paths import jupyter_config_path

    places = (Path(folder, CONFIG_NAME) for folder in reversed(jupyter_config_path()))
    shared = [path for path in places if path.is_file()]
    config = _merged(shared)
    if named := config.CourseDirectory.get("root"):
        applies = (root / Path(named).expanduser()).resolve() == root
    else:
        applies = bool(config.Exchange.get("root") or config.CourseDirectory)
    return [*shared, *own] if applies else own


def read_config(root: Path) -> Config:
    return _merged(config_files(root))


def _merged(paths: Sequence[Path]) -> Config:
    config = Config()
    for path in paths:
        try:
            config.merge(PyFileConfigLoader(path.name, path=str(path.parent)).load_config())
        except Exception as error:  # The file is a program, and may fail in any way.
            raise CardclassError(
                f"{path} does not run: {type(error).__name__}: {error}. Mend that file."
            ) from error
    return config
