"""`show`, `watch`, the lessons' links and a flood of output, as a student meets them."""

import json
import re

import pytest
from playwright.sync_api import expect

from cardclass_grader.demo.samples import worked_notebook
from tests import samples
from tests.browser import chromium, jupyter_lab

pytestmark = [pytest.mark.browser, pytest.mark.slow]


@pytest.fixture(scope="module")
def open_lesson(tmp_path_factory):
    folder = tmp_path_factory.mktemp("workbook")
    with chromium() as browser, jupyter_lab(folder) as lab:

        def opened(name, notebook):
            (folder / name).write_bytes(samples.notebook_bytes(notebook))
            return lab.open(browser, name), folder / name

        yield opened


def only(notebook, *ids):
    return {**notebook, "cells": [cell for cell in notebook["cells"] if cell["id"] in ids]}


def is_drawn(output):
    image = output.locator("img").first
    return image.evaluate("async image => { await image.decode(); return image.naturalWidth > 99 }")


def test_stepping_and_what_is_left_of_it_in_an_untrusted_copy(open_lesson):
    cells = ("start", "dog-init", "dog-init-use", "dog-two", "answer-song", "answer-playlist")
    lesson = only(worked_notebook("playlist"), *cells, "watch-total")
    notebook, path = open_lesson("stepping.ipynb", lesson)
    notebook.run_all()
    watch = notebook.output("watch-total")
    for button, caption in [
        *[("Skip call", f"About to run line {line}.") for line in (2, 3, 4)],
        ("Next", "in Playlist.total_play_time."),
        ("Back", "About to run line 4."),
        ("Skip call", "The code has ended."),
    ]:
        watch.get_by_role("button", name=button).click()
        expect(watch).to_contain_text(caption)
    watch.get_by_role("slider").press("ArrowLeft")
    expect(watch).to_contain_text("Playlist.total_play_time returns 450.")
    notebook.write("dog-init-use", 'cardclass.watch("A = [1]\\nB = A")')
    notebook.run("dog-init-use")
    notebook.output("dog-init-use").get_by_role("slider").press("End")
    expect(
        notebook.output("dog-init-use").get_by_alt_text("A → #1 list of 1; B → #1")
    ).to_be_visible()
    assert is_drawn(watch) and is_drawn(notebook.output("dog-two"))
    notebook.save()
    saved = json.loads(path.read_bytes())
    notebook.close()

    saved["cells"][0]["source"] = "# changed elsewhere, so that the signature no longer fits"
    notebook, _ = open_lesson("untrusted.ipynb", saved)
    expect(notebook.output("watch-total")).to_contain_text("Run the cell again to step through")
    expect(notebook.output("watch-total")).to_contain_text("About to run line 1.")
    assert is_drawn(notebook.output("dog-two"))
    notebook.close()


def test_a_failed_check_offers_its_call_and_a_passed_one_its_notes(open_lesson):
    slip = ("total += song.duration", "total = song.duration")
    unused = ("self.title = title", "self.title = title\n        minutes = duration // 60")
    cells = ("start", "answer-song", "check-song", "answer-playlist", "check-total")
    lesson = only(worked_notebook("playlist", [slip, unused]), *cells)
    notebook, _ = open_lesson("failing.ipynb", lesson)
    notebook.run_all()
    expect(notebook.output("check-song")).to_contain_text("minutes is given a value")
    failed = notebook.output("check-total")
    failed.get_by_text("Watch this call").click()
    expect(failed.locator(".cardclass-watch")).to_contain_text(re.compile(r"▶ *\d+ +total = song"))
    failed.get_by_role("button", name="Next").click()
    expect(failed.locator(".cardclass-watch")).to_contain_text(re.compile(r"▶ *\d+ +for song"))
    assert is_drawn(failed)
    notebook.close()


def test_a_printing_loop_is_stopped_and_the_saved_file_is_read(open_lesson):
    cells = ("start", "try-song", "answer-song", "check-song", "question", "summary")
    lesson = only(worked_notebook("playlist"), *cells)
    notebook, path = open_lesson("renamed.ipynb", lesson)
    notebook.run("summary", "check-song")
    expect(notebook.output("summary")).to_contain_text("A written question has no answer")
    expect(notebook.output("check-song")).to_contain_text(
        "is in your notebook, but its cell has not"
    )

    notebook.write("try-song", "while True:\n    print('Please enter 1, 2, 3 or 4.')")
    notebook.write("question", "Each playlist makes its own list.")
    notebook.run("start", "try-song")
    expect(notebook.output("try-song")).to_contain_text("kept printing, so it was stopped")
    notebook.save()
    assert path.stat().st_size < 200_000

    notebook.write("try-song", "for n in range(5000):\n    print(n)\nn")
    notebook.run("try-song", "answer-song", "summary")
    expect(notebook.output("try-song")).to_contain_text(re.compile("too much to show.*4999", re.S))
    expect(notebook.output("summary")).to_contain_text("8 of 8")
    expect(notebook.output("summary")).not_to_contain_text("written question")
    notebook.close()


def test_the_links_back_to_a_step_bring_its_task_into_view(open_lesson):
    cells = ("game-links", "losing-gate-text", "console-links", "task-endings")
    long_ones = ("rules", "answer-state", "answer-ranking", "task-turns", "answer-turns")
    lesson = only(samples.untouched_notebook("house-of-cards"), *cells, *long_ones)
    notebook, _ = open_lesson("links.ipynb", lesson)
    for link, title in [("step 5", "Add the Jokers"), ("step 12", "Add the ending")]:
        notebook.page.get_by_role("link", name=link).click()
        expect(notebook.page.get_by_role("heading", name=title)).to_be_in_viewport()
    notebook.close()
