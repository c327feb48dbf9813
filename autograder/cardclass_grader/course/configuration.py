"""The nbgrader_config.py files that apply to a course: its own, and those of a JupyterHub."""

from collections.abc import Sequence
from pathlib import Path

from jupyter_core.paths import jupyter_config_path
from traitlets.config import Config
from traitlets.config.loader import PyFileConfigLoader

from cardclass.errors import CardclassError

CONFIG_NAME = "nbgrader_config.py"


def config_files(root: Path) -> list[Path]:
    """In the order in which nbgrader reads them, so that the last has the last word."""
    own = [path for path in [root / CONFIG_NAME] if path.is_file()]
    places = (Path(folder, CONFIG_NAME) for folder in reversed(jupyter_config_path()))
    shared = [path for path in places if path.is_file()]
    if own:
        return [*shared, *own]
    config = _merged(shared)
    if named := config.CourseDirectory.get("root"):
        applies = _names(named, root)
    else:
        applies = bool(config.Exchange.get("root") or config.CourseDirectory)
    return shared if applies else []


def read_config(root: Path) -> Config:
    """nbgrader merges a home's config even if that is another course's, which is refused."""
    paths = config_files(root)
    config = _merged(paths)
    if paths[1:] and paths[-1].parent == root:
        shared, own = _merged(paths[:-1]).CourseDirectory, _merged(paths[-1:]).CourseDirectory
        lines = {"root": str(root), "db_url": f"sqlite:///{root / 'gradebook.db'}"}
        unset = [name for name in lines if name in shared and name not in own]
        if unset and "root" in shared and not _names(shared.root, root):
            raise CardclassError(
                f"nbgrader also reads {paths[-2]}, which is for the course in {shared.root}, and "
                f"would use that course's gradebook here. Add to {paths[-1]}: "
                + "; ".join(f"c.CourseDirectory.{name} = {lines[name]!r}" for name in unset)
            )
    return config


def _names(setting: str, root: Path) -> bool:
    return (root / Path(setting).expanduser()).resolve() == root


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
