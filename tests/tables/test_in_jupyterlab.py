"""The tables in real JupyterLab."""

import json
import shutil

import pytest
from playwright.sync_api import expect

from cardclass.assignments.house_of_cards import HOUSE_OF_CARDS
from cardclass.checking.transcripts.library import sample_runs
from tests.tables.visitor import HOUSES, Visitor
from tests.tables.wrong_rules import (
    ALWAYS_EMPTY,
    ASKS_FOR_A_PIN,
    HOUSES_IN_THE_CLASS,
    NEVER_CLOSED,
    TIES_WIN,
    WRONG_SCORE,
)

pytestmark = [pytest.mark.browser, pytest.mark.slow]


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


def test_house_of_cards_to_the_hall_of_fame_and_again_after_a_restart(notebook, folder):
    win = sample_runs(HOUSE_OF_CARDS)["first-win"]
    visitor = Visitor(notebook, "house-of-cards", deal=str(win.deal), jokers=win.deal.jokers)
    houses = visitor.table.locator(".cc-house").all()
    for name, house in zip(HOUSES.values(), houses, strict=True):
        assert visitor.button(name).bounding_box() == pytest.approx(house.bounding_box(), abs=2)
    visitor.place(win.answers[:-1])
    visitor.type("Your name", "Zoë")
    visitor.sees("1. Zoë", ".cc-hall")
    visitor.sees_all_of_it()

    notebook.page.evaluate("() => jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    expect(notebook.output("table").locator(".cc-still .cc-hall")).to_be_visible()
    expect(notebook.page.locator(".jupyter-widgets-disconnected:visible")).to_have_count(0)
    visitor = Visitor(notebook, "house-of-cards", deal=str(win.deal), jokers=win.deal.jokers)
    visitor.place(win.answers[:-1])
    visitor.sees("This deal has been entered.", ".cc-hall")
    expect(visitor.table.get_by_label("Your name")).to_be_hidden()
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


def test_a_rule_is_mended_in_the_middle_of_a_game(notebook):
    visitor = Visitor(notebook, "house-of-cards", NEVER_CLOSED, deal="Ks Kh Kd Kc Qs Qh Qd 2c 3c")
    visitor.click(*["Spades"] * 5, "Hearts")
    visitor.sees("49 left")
    visitor.write("house-of-cards")
    visitor.click("Hearts")
    visitor.sees("Dropped: Spades, Hearts, Hearts.", ".cc-notice")
    visitor.sees_all_of_it()
    visitor.click("Hearts")
    expect(visitor.table.locator(".cc-total")).to_have_text(["40", "0", "0", "10"])

    visitor = Visitor(notebook, "twentyone", TIES_WIN, deal="10h 10c 8d 8c")
    visitor.start_typing("Players", "Ann\n40")
    visitor.click("Stand")
    visitor.sees("140 chips")
    visitor.write("twentyone")
    visitor.click("Another round")
    visitor.sees("60 chips")


def test_houses_in_the_class_body_get_each_card_once(notebook):
    visitor = Visitor(notebook, "house-of-cards", *HOUSES_IN_THE_CLASS, deal="2s 3s 4s")
    visitor.click("Spades", "Spades", "Hearts")
    expect(visitor.table.locator(".cc-total")).to_have_text(["5", "0", "0", "4"])


def test_try_again_leaves_no_wrong_score_in_the_hall(notebook, folder):
    (hall := folder / "hall_of_fame.json").unlink(missing_ok=True)
    win = sample_runs(HOUSE_OF_CARDS)["first-win"]
    deal = {"deal": str(win.deal), "jokers": win.deal.jokers}
    visitor = Visitor(notebook, "house-of-cards", WRONG_SCORE, **deal)
    visitor.place(win.answers[:-1])
    visitor.type("Your name", "Al")
    visitor.click("Try again", "Try again")
    visitor.sees("It holds Al 0. The table has put the file back", ".cc-fault")
    visitor.write("house-of-cards")
    visitor.click("Try again")
    visitor.sees("This deal has been entered.", ".cc-hall")
    assert len(json.loads(hall.read_bytes())["entries"]) == 1
    hall.unlink()


@pytest.mark.parametrize("line", ["print(song)", "self.songs.append(song)"])
def test_a_song_that_try_again_adds_is_no_longer_in_the_form(notebook, line):
    visitor = Visitor(notebook, "playlist")
    visitor.start_typing("Title", "Closer\nChainsmokers\n240")
    visitor.sees("Total play time: 240")
    visitor.write("playlist", (line, "1 / 0"))
    visitor.start_typing("Title", "Hello\nAdele\n295")
    visitor.sees("ZeroDivisionError", ".cc-fault")
    visitor.write("playlist", ALWAYS_EMPTY)
    visitor.click("Try again")
    visitor.sees("Total play time: 535")
    visitor.sees("The playlist is empty.")
    for label in ("Title", "Artist", "Seconds"):
        expect(visitor.table.get_by_label(label)).to_have_value("")


def test_an_instructors_own_table_follows_the_code_too(notebook):
    visitor = Visitor(notebook, "bank")
    visitor.start_typing("Deposit (d)", "d\nAnn\n20\nl")
    visitor.sees("Ann has 20.00")
    visitor.write("bank", ASKS_FOR_A_PIN)
    visitor.start_typing("Deposit (d)", "q")
    visitor.sees("Dropped: “20”, “l”, “q”. Your program now asks “Your PIN?”", ".cc-notice")
    visitor.sees_all_of_it()
    visitor.start_typing("Your PIN?", "1234\n30\nl\nq")
    visitor.sees("Ann has 30.00")
    visitor.sees("The program has ended.")


def test_a_double_click_is_one_move_and_a_bet_is_what_was_typed(notebook):
    visitor = Visitor(notebook, "twentyone", deal="2s 3s 4s 5s 2h 3h")
    visitor.click("Sit down")
    visitor.table.get_by_label("Ann bets").click()
    visitor.keyboard.type("25")
    visitor.button("Bet").dblclick()
    visitor.sees("Bet 25")
    visitor.type("Bob bets", "5")
    visitor.button("Stand").dblclick(delay=120)
    visitor.click("Hit")
    expect(visitor.table.locator(".cc-seat.cc-turn img[alt*=' of ']")).to_have_count(3)
    visitor.sees("Bob to play")


def test_keys_that_are_typed_at_once_reach_their_own_fields(notebook):
    visitor = Visitor(notebook, "playlist")
    visitor.start_typing("Title", "Con Artist\nBob\n61\nHello\nAdele\n295")
    expect(visitor.table.locator(".cc-track")).to_have_text(
        ["1 Con Artist Bob 1:01", "2 Hello Adele 4:55"]
    )


def _insert(page, text):
    page.keyboard.insert_text(text)


def _paste(page, text):
    page.context.grant_permissions(["clipboard-write"])
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    page.keyboard.press("ControlOrMeta+v")


def _compose(page, text):
    """As a dead key or an input method does."""
    draft = {"text": "¨", "selectionStart": 1, "selectionEnd": 1}
    page.context.new_cdp_session(page).send("Input.imeSetComposition", draft)
    page.keyboard.insert_text(text)


@pytest.mark.parametrize(("put", "text"), [(_insert, "ë"), (_paste, "Enter"), (_compose, "ë🎵")])
def test_text_without_a_key_keeps_its_place_among_keys_typed_ahead(notebook, put, text):
    visitor = Visitor(notebook, "playlist")
    with visitor.ahead_of_the_kernel():
        visitor.start_typing("Title", "Hello\nAdele\n295")
        expect(visitor.table.get_by_label("Title")).to_be_focused()
        visitor.keyboard.type("Zo")
        put(notebook.page, text)
        visitor.keyboard.type("s\nBob\n61\n")
    expect(visitor.table.locator(".cc-track")).to_have_text(
        ["1 Hello Adele 4:55", f"2 Zo{text}s Bob 1:01"]
    )


def test_letters_are_no_commands_to_jupyterlab(notebook):
    visitor = Visitor(notebook, "house-of-cards", deal="2s 3s")
    for place in (visitor.button("Diamonds"), visitor.table.locator(".cc-score")):
        place.click()
        visitor.sees("54 left")
        visitor.keyboard.type("ddxm")
    visitor.click("Diamonds")
    visitor.sees("53 left")
    expect(notebook.page.locator(".jp-CodeCell")).to_have_count(2)


def test_a_mistyped_deal_is_named_without_a_traceback(notebook):
    notebook.write("table", 'import cardclass\ncardclass.table("blackjoker", deal="10d 1x")')
    notebook.run("table")
    expect(notebook.output("table")).to_contain_text("'1x' is not a card")
    expect(notebook.output("table")).not_to_contain_text("Traceback")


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


ELEVEN = "11\n" + "\n".join(f"Player {seat}" for seat in range(1, 12))
#: For each table: its deal, a field, what is typed from there on, clicks, and what then shows.
CROWDED = {
    "playlist": (None, "Title", "\n".join(["Closer\nChainsmokers\n240"] * 9), ["Exit"], "Bye!"),
    "blackjoker": ("10d Ks Ah 4c 5d", "your name", "Peter", ["Hit", "Stand"], "Dealer wins!"),
    "blackjoker-multi": ("2s", "How many", ELEVEN, ["Hit", *["Stand"] * 8], "wins"),
    "house-of-cards": ("Ks Qs Ah 2c", None, None, ["Hearts"] * 3, "31 in Hearts! +40"),
    "twentyone": ("2s", "Players", ",".join("ABCDEFGHIJK") + "\n5\n5\n5", ["Stand"], "B to play"),
    "bank": (None, "Deposit", "d\nAnn\n20\nl", [], "Ann has 20.00"),
}


@pytest.fixture
def beside_the_file_browser(notebook):
    page, usual = notebook.page, notebook.page.viewport_size
    page.set_viewport_size({"width": 800, "height": 700})
    page.evaluate("() => jupyterapp.shell.activateById('filebrowser')")
    yield
    page.evaluate("() => jupyterapp.shell.collapseLeft()")
    page.set_viewport_size(usual)


@pytest.mark.usefixtures("beside_the_file_browser")
@pytest.mark.parametrize("program", CROWDED)
def test_cards_and_buttons_are_in_sight_in_a_narrow_window_and_a_low_one(notebook, program):
    deal, field, typed, clicks, shows = CROWDED[program]
    visitor = Visitor(notebook, program, deal=deal)
    if field:
        visitor.start_typing(field, typed)
    visitor.click(*clicks)
    visitor.sees(shows)
    visitor.sees_all_of_it()
    for message in visitor.table.locator(".cc-banner > div").all():
        box = message.bounding_box()
        assert box["width"] > 1.5 * box["height"]

    notebook.page.set_viewport_size({"width": 1366, "height": 657})
    visitor.click("Undo")
    visitor.sees_all_of_it()


NAVIGATION = (
    "Backspace ArrowUp ArrowDown ArrowLeft ArrowRight Home End PageUp PageDown Escape Delete"
)
_STATE = """() => {
    const { widgets, activeCellIndex } = jupyterapp.shell.currentWidget.content
    return [activeCellIndex, ...widgets.map(cell => [cell.model.id, cell.model.executionCount])]
}"""


@pytest.mark.parametrize("program", CROWDED)
def test_no_key_on_any_control_reaches_the_notebook(notebook, program):
    visitor = Visitor(notebook, program)
    table = visitor.table.element_handle()
    # Also the controls of later turns, of a fault and of the drawers.
    shown = notebook.page.add_style_tag(
        content=".cc-live :is(.cc-row, .cc-row > *, .cc-on-felt > *) { display: flex !important }"
    )
    controls = visitor.table.locator("button:enabled, input:enabled, [role=group]:visible").all()
    controls[0].focus()
    before = notebook.page.evaluate(_STATE)
    for control in controls:
        control.focus()
        for key in [*NAVIGATION.split(), "Shift+ArrowDown", "d", "d"]:
            visitor.keyboard.press(key)
        expect(control).to_be_focused()
    for control in controls:
        for key in ("Control+Enter", "Alt+Enter", "Shift+Enter"):
            control.press(key)
    shown.evaluate("style => style.remove()")
    assert table.is_visible() and notebook.page.evaluate(_STATE) == before


def test_dollars_in_a_tables_picture_are_not_mathematics(notebook):
    visitor = Visitor(notebook, "playlist")
    visitor.start_typing("Title", "$uicideboy$\nA$AP and Ke$ha\n200")
    still = notebook.output("table").locator(".cc-still")
    expect(still).to_contain_text("200")
    # Mathematics is set in the order of the page, so the table has had its turn by then.
    notebook.write("code", "from IPython.display import Math\nMath('x')")
    notebook.run("code")
    expect(notebook.output("code").locator("mjx-container")).to_be_attached()
    expect(still).to_contain_text("$uicideboy$")
    assert not still.locator("mjx-container").count()
