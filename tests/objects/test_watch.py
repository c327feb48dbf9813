"""Stepping through a piece of code, and through the call on which a check failed."""

import pytest

from cardclass import catalog
from cardclass.checking.checker import Checker
from cardclass.checking.student import Student
from cardclass.objects.failed_call import watch_check
from cardclass.objects.picture import described
from cardclass.objects.stepper import pages_of, stepper_html
from cardclass.objects.watching import MOST_PAGES, watch_code
from cardclass.runtime import source
from cardclass_grader.demo.samples import worked_notebook
from tests.samples import answer_code

COUNTER = """\
class Counter:
    def __init__(self):
        self.clicks = []

    def click(self, name):
        self.clicks.append(name)
        print("<b>", name)
        return len([each for each in self.clicks])
"""


def names_after(code):
    """As in a notebook, where code is compiled as it stands."""
    names = {"__name__": "__main__"}
    exec(compile(code, source.register("cell 1", code), "exec"), names)
    return names


def pages(code, cell=COUNTER, answers=()):
    return list(pages_of(watch_code(code, names_after(cell), answers)))


def test_each_line_is_a_page_with_the_objects_and_the_output_of_that_moment():
    seen = pages('counter = Counter()\ncount = counter.click(input("Who? "))', answers=["Ann"])
    assert list(dict.fromkeys(page.caption for page in seen)) == [
        "About to run line 1.",
        "About to run line 3, in `Counter.__init__`.",
        "`Counter.__init__` returns `None`.",
        "About to run line 2.",
        *(f"About to run line {line}, in `Counter.click`." for line in (6, 7, 8)),
        "`Counter.click` returns `1`.",
        "The code has ended.",
    ]
    assert described(seen[4].objects).split("\n") == [
        "counter → #1 Counter",
        "Counter.click(): self → #1 Counter; name = 'Ann'",
        "#1 Counter: clicks → #2 empty list",
        "#2 empty list",
    ]
    assert [listing.current for listing in seen[4].listings] == [2, 6]
    assert (seen[4].printed, seen[-1].printed) == ("Who? «Ann»", "Who? «Ann»\n<b> Ann")
    assert "count = 1" in described(seen[-1].objects)


def test_the_notebooks_variables_are_put_back():
    names = names_after("kept, gone = 1, 2")
    before = dict(names)
    watch_code("kept = 5\ndel gone\nnew = 3\n1 / 0", names, ())
    assert names == before


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("while True: pass", "never finished"),
        ("while True:\n  try:\n    while True: x = 1\n  except: pass", "never finished"),
        ("while True: print('x' * 99)", "kept printing"),
        ("def f(): f()\nf()", "RecursionError"),
        ("input()", "waits for an answer"),
        ("exit()", "has ended"),
        ("Song()", "knows no `Song`"),
        ("raise NotImplementedError()", "not written yet"),
        ("class E(Exception):\n  def __str__(s):\n    while 1: pass\nraise E", "stopped with `E`"),
    ],
)
def test_code_that_goes_wrong_is_stopped_and_opens_at_its_end(code, said):
    watched = watch_code(code, names_after(""), ())
    seen = list(pages_of(watched))
    assert said in seen[-1].caption
    assert watched.opening == len(seen) - 1 <= MOST_PAGES


def test_an_error_is_not_taken_for_a_return():
    captions = [p.caption for p in pages("f()", "def f():\n try: 1 / 0\n finally: x = 1")]
    assert "`ZeroDivisionError` at line 2, in `f`." in captions
    assert not [caption for caption in captions if "returns" in caption]


def test_printed_text_stays_text():
    html = stepper_html(watch_code("print('</script><b>')\n1 / 0", names_after(""), ()))
    assert html.count("</script>") == 1 and "&lt;/script&gt;&lt;b&gt;" in html


def opening_of_first_failure(assignment, *edit):
    suite = catalog.visible_suite(assignment)
    names = names_after(answer_code(worked_notebook(assignment, [edit])))
    student = Student(suite.assignment, names)
    failed = Checker(suite, student).report().first_to_fix()
    watched = watch_check(suite.by_id[failed.id], student, failed.finding)
    return watched and list(pages_of(watched))[watched.opening]


def current_line(page):
    return dict(page.listings[-1].lines)[page.listings[-1].current].strip()


def test_a_wrong_value_opens_at_its_return_in_the_call_that_was_shown():
    page = opening_of_first_failure("playlist", "total += song", "total = song")
    assert page.caption == "`Playlist.total_play_time` returns `183`."
    assert page.listings[0].lines[-1] == (5, "playlist.total_play_time()")


def test_an_error_opens_at_its_line():
    page = opening_of_first_failure("twentyone", "second.bet = first.bet", "second.bet = first.pet")
    assert page.is_error and current_line(page) == "second.bet = first.pet"
    assert "second → " in described(page.objects)


def test_a_conversation_opens_in_the_run_that_differed():
    page = opening_of_first_failure("blackjoker", "hand_value() < 17", "hand_value() < 16")
    assert "Peter's hand: Kh 8s Total: 18" in page.printed and "9c 7h" in page.printed


def test_a_loop_without_end_opens_at_the_loop():
    page = opening_of_first_failure(
        "blackjoker", "        dealer.draw_a_card(deck)", "        pass"
    )
    assert current_line(page) == "while dealer.hand_value() < 17:"


def test_a_list_in_the_class_is_drawn_although_no_line_ran():
    edit = ("    def __init__(self) -> None:\n        self.songs = []", "    songs = []")
    page = opening_of_first_failure("playlist", *edit)
    assert described(page.objects).count("Playlist.songs → #3 empty list") == 2


def test_nothing_is_offered_where_there_is_nothing_to_see():
    assert opening_of_first_failure("playlist", "def run_playlist", "def run_play_list") is None


def test_variables_in_capitals_are_shown():
    seen = pages("A = 1\nadd(A)", cell="DECK = []\ndef add(card):\n    DECK.append(card)")
    assert "A = 1; DECK → #1" in described(seen[2].objects)
    assert "A = 1" in described(seen[-1].objects)
