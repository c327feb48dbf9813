import os
from pathlib import Path

from cardclass.limits import Limits
from cardclass_grader.sandbox.launch import WorkerConfig


def test_a_path_keeps_its_bytes_from_a_latin_1_locale_to_a_worker(monkeypatch):
    with monkeypatch.context() as latin_1:
        latin_1.setattr(os, "fsencode", lambda path: str(path).encode("latin-1"))
        text = WorkerConfig("playlist", Path("démo"), Limits()).to_text()

    assert (
        str(WorkerConfig.from_text(text).course_dir).encode("utf-8", "surrogateescape")
        == b"d\xe9mo"
    )
