import tarfile
from pathlib import Path

import pytest

ARCHIVES = sorted(Path(__file__).parent.glob("*/stored.tar.xz"))


def unpack(path, folder):
    with tarfile.open(path) as archive:
        for member in filter(tarfile.TarInfo.isfile, archive):
            target = folder / member.name
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(archive.extractfile(member).read())
    return folder


@pytest.fixture(params=ARCHIVES, ids=lambda archive: archive.parent.name)
def stored(request, tmp_path):
    """A folder with the `course` and the `workbook` that a release left."""
    return unpack(request.param, tmp_path / "stored")
