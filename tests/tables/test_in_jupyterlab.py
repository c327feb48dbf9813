"""The tables, and a lesson, in real JupyterLab."""

import json
import shutil

import nbformat
import pytest
from playwright.sync_api import expect

from cardclass.assignments.house_of_cards import HOUSE_OF_CARDS
from cardclass.transcripts.library import sample_runs
from tests.browser import chromium, jupyter_lab
from tests.tables.support import source_of

pytestmark = pytest.mark.browser

KERNEL = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("workbook")


@pytest.fixture(scope="module")
def open_notebook(folder):
    with chromium() as browser, jupyter_lab(folder) as lab:
        yield lambda name: lab.open(browser, name, width=700)


@pytest.fixture(scope="module")
def notebook(folder, open_notebook):
    cells = [nbformat.v4.new_code_cell(id=name) for name in ("code", "table")]
    cells[0].metadata["jupyter"] = {"source_hidden": True}
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=KERNEL), folder / "tables.ipynb")
    return open_notebook("tables.ipynb")


class Visitor:
    """Someone at the table in the notebook's second cell."""

    def __init__(self, notebook, program, *edits, **options):
        self.notebook, self.keyboard = notebook, notebook.page.keyboard
        self.write(program, *edits)
        notebook.write("table", f"import cardclass\ncardclass.table({program!r}, **{options})")
        notebook.run("table")
        self.table = notebook.output("table").locator(".cc-live")
        expect(self.table.locator(".cc-felt")).to_be_visible()

    def write(self, program, *edits):
        self.notebook.write("code", source_of(program, *edits))
        self.notebook.run("code")

    def button(self, label):
        return self.table.get_by_role("button", name=label, exact=True)

    def click(self, *labels):
        for label in labels:
            self.button(label).click()

    def type(self, label, text):
        """Type into the field that the table has put the focus on."""
        expect(self.table.get_by_label(label)).to_be_focused()
        self.keyboard.type(text + "\n")

    def start_typing(self, label, text):
        self.table.get_by_label(label).select_text()
        self.table.get_by_label(label).focus()
        self.type(label, text)

    def press(self, label):
        """Press Enter on the button that has the focus."""
        expect(self.button(label)).to_be_focused()
        self.keyboard.press("Enter")

    def sees(self, text, part=".cc-felt"):
        expect(self.table.locator(part)).to_contain_text(text, use_inner_text=True)

    def sees_all_of_it(self):
        spare = self.table.evaluate("node => node.clientWidth - node.scrollWidth")
        box = self.table.bounding_box()
        assert spare >= 0 and box["x"] + box["width"] <= 700


def test_playlist_from_the_keyboard(notebook):
    visitor = Visitor(notebook, "playlist")
    visitor.start_typing("Title", "<b>Closer</b>")
    visitor.type("Artist", "Chainsmokers")
    visitor.type("Seconds", "long")
    visitor.sees("Please enter a whole number of seconds.", ".cc-fault")
    visitor.start_typing("Seconds", "240")
    visitor.sees("<b>Closer</b>", ".cc-track")
    visitor.sees("Total play time: 240")
    visitor.sees_all_of_it()
    visitor.click("Exit")
    visitor.sees("Thank you. Bye!")


def test_blackjoker_from_the_keyboard(notebook):
    visitor = Visitor(notebook, "blackjoker", deal="10d Ks Ah 4c 5d")
    visitor.start_typing("What's your name?", "Peter")
    visitor.press("Hit")
    expect(visitor.table.get_by_alt_text("5 of Diamonds")).to_be_visible()
    expect(visitor.table.get_by_alt_text("Face-down card")).to_be_visible()
    visitor.keyboard.press("Tab")
    visitor.press("Stand")
    visitor.sees("Dealer wins!")
    expect(visitor.table.get_by_alt_text("King of Spades")).to_be_visible()
    expect(visitor.button("New deal")).to_be_focused()
    visitor.click("Undo")
    visitor.sees("Peter to play")
    expect(visitor.button("Undo")).to_be_focused()
    visitor.keyboard.press("Tab")
    visitor.keyboard.press("Tab")
    visitor.press("▸ What your program printed")
    visitor.sees("Peter's hand: Ah 4c 5d Total: 19", ".cc-conversation")
    visitor.keyboard.press("Tab")
    visitor.press("▸ Choose the deal")
    visitor.start_typing("Cards, top first", "2s 3s Kh Qd")
    visitor.sees("Peter has BlackJoker!")


def test_blackjoker_for_several(notebook):
    visitor = Visitor(notebook, "blackjoker-multi", deal="9s 9h Qh Js 2d Qc")
    visitor.start_typing("How many players?", "2")
    visitor.type("Player 1", "<b>Al</b>")
    visitor.type("Player 2", "John")
    visitor.click("Stand", "Stand")
    expect(visitor.table.locator(".cc-result")).to_have_text(["<b>Al</b> wins", "Dealer wins!"])
    visitor.sees_all_of_it()


def test_house_of_cards_to_the_hall_of_fame(notebook, folder):
    win = sample_runs(HOUSE_OF_CARDS)["first-win"]
    visitor = Visitor(notebook, "house-of-cards", deal=str(win.deal), jokers=win.deal.jokers)
    names = {"s": "Spades", "c": "Clubs", "d": "Diamonds", "h": "Hearts"}
    houses = visitor.table.locator(".cc-house").all()
    for name, house in zip(names.values(), houses, strict=True):
        assert visitor.button(name).bounding_box() == pytest.approx(house.bounding_box(), abs=2)
    for suit in win.answers[:-1]:
        visitor.button(names[suit]).press("Enter")
    visitor.sees("You win!")
    visitor.type("Your name", "Zoë")
    visitor.sees("1. Zoë", ".cc-hall")
    visitor.sees_all_of_it()
    hall = json.loads((folder / "hall_of_fame.json").read_text(encoding="utf-8"))
    assert [entry["name"] for entry in hall["entries"]] == ["Zoë"]
    visitor.table.get_by_label("Jokers").uncheck()
    visitor.sees("51 left")


def test_twentyone_until_the_chips_are_gone(notebook):
    visitor = Visitor(notebook, "twentyone", deal="8s 9c 8h 5h Ad 10c 4s / 2s 10s 2h 10h")
    visitor.start_typing("Players", "Ann")
    visitor.type("Ann bets", "")
    visitor.click("Split", "Stand", "Stand")
    expect(visitor.table.locator(".cc-result")).to_have_text(["▲ Wins 10", "▼ Loses 10"])
    visitor.sees_all_of_it()
    visitor.press("Another round")
    visitor.start_typing("Ann bets", "100")
    visitor.click("Stand")
    visitor.sees("Out of chips: Ann")


def test_a_wrong_rule_and_an_exception_appear_and_a_mend_takes_effect(notebook):
    wrong = ("            return 10\n", "            return 11\n"), ("() < 17:", "() < 17 / 0:")
    visitor = Visitor(notebook, "blackjoker", *wrong, deal="10d 7s Ah 4c")
    visitor.start_typing("What's your name?", "Peter")
    expect(visitor.table.locator(".cc-total")).to_have_text(["10", "15"])
    visitor.click("Stand")
    visitor.sees("ZeroDivisionError", ".cc-fault")
    visitor.sees("while dealer.hand_value() < 17 / 0:", ".cc-fault")
    visitor.write("blackjoker")
    visitor.click("Try again")
    expect(visitor.table.locator(".cc-total")).to_have_text(["17", "14"])


def test_a_loop_without_end_is_stopped(notebook):
    loop = ("        self._check_move(suit)\n", "        while True: pass\n")
    visitor = Visitor(notebook, "house-of-cards", loop)
    visitor.click("Spades")
    visitor.sees("so it was stopped", ".cc-fault")


@pytest.mark.parametrize("trusted", [True, False], ids=["by its author", "by someone else"])
def test_a_reopened_notebook_shows_the_last_picture(notebook, folder, open_notebook, trusted):
    visitor = Visitor(notebook, "house-of-cards", deal="Ks Qs Ah")
    visitor.click("Hearts", "Hearts", "Hearts")
    still = notebook.output("table").locator(".cc-still")
    expect(still).to_contain_text("31 in Hearts! +40")
    expect(still).to_be_hidden()
    notebook.save()
    copy = shutil.copy(folder / "tables.ipynb", folder / f"copy-{trusted}.ipynb")
    if not trusted:
        # Jupyter trusts only the very content that it has saved itself.
        copy.write_bytes(copy.read_bytes().replace(b"import cardclass", b"import  cardclass"))

    reopened = open_notebook(copy.name)
    output = reopened.output("table")
    expect(output.get_by_text("31 in Hearts! +40")).to_be_visible()
    expect(output.locator(".cc-still style")).to_have_count(int(trusted))
    expect(output.locator(".cc-felt")).to_have_css("background-color", "rgb(20, 96, 60)")
    assert output.locator("img").first.evaluate("async img => (await img.decode(), img.width)")
    if trusted:
        expect(output.get_by_text("Error displaying widget")).to_be_attached()
    expect(output.get_by_text("Error displaying widget")).to_be_hidden()
    reopened.close()


def test_a_student_fails_a_check_mends_the_code_and_passes(open_notebook):
    lesson = open_notebook("playlist.ipynb")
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
