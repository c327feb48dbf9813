"""Gets the core of Pyodide, the Python that runs in a browser, and keeps it for the next time."""

import hashlib
import io
import shutil
import subprocess
import tarfile
import tempfile
import urllib.request
import zlib
from collections.abc import Callable
from http.client import HTTPException
from pathlib import Path, PurePosixPath

from jupyterlite_pyodide_kernel.constants import PYODIDE_VERSION
from platformdirs import user_cache_path

from cardclass.errors import CardclassError
from cardclass_grader.course.files import write_whole
from cardclass_grader.integrations.bundle.folder import Files

LOCK = "pyodide-lock.json"
RELEASE = (
    "https://github.com/pyodide/pyodide/releases/download/"
    f"{PYODIDE_VERSION}/pyodide-core-{PYODIDE_VERSION}.tar.bz2"
)
_CORE = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip", LOCK)
_PATIENCE_SECONDS = 30

#: Tells the user what is being done.
Say = Callable[[str], None]


def pyodide_core(named: Path | None, say: Say) -> Files:
    """From the archive that the user has `named`, or else the cache, npm or Pyodide's release."""
    cached = user_cache_path("cardclass") / f"pyodide-{PYODIDE_VERSION}.tar.gz"
    sources: dict[str, Callable[[], bytes]] = {}
    if named:
        sources[str(named)] = named.read_bytes
    else:
        if cached.is_file():
            sources[str(cached)] = lambda: _from_cache(cached)
        if npm := shutil.which("npm"):
            sources["npm"] = lambda: _from_npm(npm)
        sources[RELEASE] = lambda: _download(say)
    failures = []
    for name, get in sources.items():
        say(f"Getting Pyodide {PYODIDE_VERSION} from {name}")
        try:
            core = _unpack(get())
        except (OSError, ValueError, HTTPException, subprocess.SubprocessError) as error:
            failures.append(f"\n  {name}: {error}")
            continue
        if name != str(cached):
            _keep(core, cached, say)
        return core
    raise CardclassError(
        f"The site needs Pyodide {PYODIDE_VERSION}, which could not be got:{''.join(failures)}\n"
        f"On a computer with a network, download {RELEASE} or run "
        f"`npm pack pyodide@{PYODIDE_VERSION}`. Then name that file with --pyodide."
    )


def _from_cache(cached: Path) -> bytes:
    archive = cached.read_bytes()
    if _digest(archive) != cached.with_suffix(".sha256").read_bytes():
        raise ValueError("it has changed since it was kept")
    return archive


def _digest(archive: bytes) -> bytes:
    return hashlib.sha256(archive).hexdigest().encode()


def _from_npm(npm: str) -> bytes:
    # Left to itself, npm tries for minutes when there is no network.
    patience = ["--fetch-retries=0", f"--fetch-timeout={_PATIENCE_SECONDS * 4000}"]
    with tempfile.TemporaryDirectory() as scratch:
        command = [npm, "pack", f"pyodide@{PYODIDE_VERSION}", "--loglevel=error", *patience]
        ran = subprocess.run(command, cwd=scratch, capture_output=True, text=True, errors="replace")
        for archive in Path(scratch).glob("*.tgz"):
            return archive.read_bytes()
    raise OSError(ran.stderr.strip().partition("\n")[0] or "it gave no file")


def _download(say: Say) -> bytes:
    pieces: list[bytes] = []
    with urllib.request.urlopen(RELEASE, timeout=_PATIENCE_SECONDS) as response:
        while piece := response.read(1_000_000):
            pieces.append(piece)
            say(f"  {sum(map(len, pieces)) / 1e6:.1f} MB")
    return b"".join(pieces)


def _unpack(archive: bytes) -> Files:
    """npm's package and Pyodide's releases hold the same files, in folders of different names."""
    core = {}
    try:
        with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
            for member in tar:
                name = PurePosixPath(member.name).name
                if name in _CORE and member.isfile() and (file := tar.extractfile(member)):
                    core[name] = file.read()
            # The archive's checksum is tested only at its very end, where tarfile never gets.
            while tar.fileobj and tar.fileobj.read(1_000_000):
                pass
    except (tarfile.TarError, EOFError, OSError, zlib.error):
        raise ValueError("this is not a whole .tgz or .tar.bz2 archive") from None
    if missing := set(_CORE) - core.keys():
        raise ValueError(f"it holds no {min(missing)}")
    if f'"{PYODIDE_VERSION}"'.encode() not in core["pyodide.mjs"]:
        raise ValueError("it is another version of Pyodide")
    return core


def _keep(core: Files, cached: Path, say: Say) -> None:
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w:gz", compresslevel=1) as tar:
        for name, content in core.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))
    try:
        write_whole(cached, archive.getvalue())
        write_whole(cached.with_suffix(".sha256"), _digest(archive.getvalue()))
    except OSError as error:
        say(f"Pyodide cannot be kept in {cached.parent} for the next time: {error.strerror}.")
