"""A lesson's check cell in real JupyterLab."""

import pytest
from playwright.sync_api import expect

from tests.browser import chromium, jupyter_lab

pytestmark = pytest.mark.browser


@pytest.fixture
def lesson(tmp_path):
    with chromium() as browser, jupyter_lab(tmp_path) as lab:
        yield lab.open(browser, "playlist.ipynb", width=700)


def test_a_student_fails_a_check_mends_the_code_and_passes(lesson):
    result = lesson.output("check-song")
    lesson.run("start", "answer-song", "check-song")
    expect(result).to_contain_text("not started", ignore_case=True)

    song = "class Song:\n    def __init__(self, title, artist, duration):\n"
    song += (
        "        self.title = title\n        self.artist = artist\n        {}duration = duration"
    )
    lesson.write("answer-song", song.format(""))
    lesson.run("answer-song", "check-song")
    expect(result).to_contain_text("✗")
    expect(result).to_contain_text("self.")

    lesson.write("answer-song", song.format("self."))
    lesson.run("answer-song", "check-song")
    expect(result).to_contain_text("✓")
    expect(result).not_to_contain_text("✗")
    lesson.close()
