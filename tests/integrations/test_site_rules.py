"""A course's own numbers and words, on its site in Chromium."""

import json

import pytest
from playwright.sync_api import expect

from tests.browser import chromium
from tests.course.test_own_rules import NUMBERS, WORDS, make_course
from tests.integrations.site import ONLY_LOOPBACK, Visitor, hit_and_stand, serve
from tests.integrations.test_site import answers_of, publish

pytestmark = [pytest.mark.browser, pytest.mark.installs, pytest.mark.slow]


def test_the_site_checks_and_plays_by_the_courses_rules(tmp_path):
    course, site, answers = tmp_path / "course", tmp_path / "site", {}
    for lesson, (rules, edits, _) in NUMBERS.items():
        words = {old: new for old, new in WORDS[lesson].items() if "31" not in old}
        source = make_course(course, lesson, rules, edits | words)
        answers[lesson] = answers_of(json.loads(source.read_bytes()))
    publish(course, site)
    with chromium(ONLY_LOOPBACK) as browser, serve(site) as host:
        student = Visitor(browser, host)
        student.arrive()
        for lesson in reversed(answers):
            notebook = student.open(f"{lesson}.ipynb")
            notebook.run("start")
            notebook.write(
                "table", "\n".join([*given_in(course, lesson), *answers[lesson].values()])
            )
            notebook.run("table", "summary")
            expect(notebook.output("summary")).to_contain_text("Every check passes")
        table = hit_and_stand(notebook, "9c 8h Kh 6s 5d 2c", "Votre nom ?")
        expect(table).to_contain_text("Bravo, Sample")


def given_in(course, lesson):
    """The lesson's own cells of helpers."""
    cells = json.loads((course / "source" / lesson / f"{lesson}.ipynb").read_bytes())["cells"]
    given = (c for c in cells if "cardclass" in c["metadata"] and not c["id"].startswith("answer-"))
    return ["".join(cell["source"]) for cell in given]
