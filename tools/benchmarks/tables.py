"""The kernel time of a click late in the longest game: `python -m tools.benchmarks.tables`.

Each click is made in a real kernel, and includes the replay of the student's code, the drawing,
and the messages to the browser. The peer is a bare ipywidgets button that changes one HTML widget.
Just after a mend, a click also tries each earlier move on the new code.
"""

import statistics
import tempfile
import time
from itertools import count
from pathlib import Path

import ipywidgets
from jupyter_client.manager import run_kernel

from cardclass.assignments.house_of_cards import HOUSE_OF_CARDS
from cardclass.cards import RANKS, SUITS
from cardclass.checking.transcripts.library import sample_runs
from cardclass.notebook.table_view import show_live
from tests.tables.support import mendable, play, usable

CLICKS, MENDS = 30, 3
LOW_CARDS_FIRST = [rank + suit for rank in RANKS for suit in SUITS]


def playlist():
    table, mend = mendable("playlist")
    play(table, ("add", "Closer", "Chainsmokers", "240"))
    table.moves *= 99
    play(table, ("add", "Closer", "Chainsmokers", "240"))
    return "Playlist, song 100", table, mend


def blackjoker():
    table, mend = mendable("blackjoker", deal=" ".join(["4s", "4h", *LOW_CARDS_FIRST[:8]]))
    play(table, ("answer", "Ann"), *["hit"] * 6, "stand")
    return "BlackJoker, a hand of 8 cards", table, mend


def blackjoker_for_several():
    table, mend = mendable("blackjoker-multi", deal=" ".join(LOW_CARDS_FIRST))
    play(table, ("answer", "11"), *[("answer", f"Player {seat}") for seat in range(11)])
    while table.screen.offered:
        table.move("hit")
    return "BlackJoker, the last of 11 players", table, mend


def house_of_cards():
    win = sample_runs(HOUSE_OF_CARDS)["first-win"]
    table, mend = mendable("house-of-cards", deal=str(win.deal), jokers=win.deal.jokers)
    play(table, *win.answers[:-1])
    return f"House of Cards, card {len(table.moves)}", table, mend


def twentyone():
    table, mend = mendable("twentyone")
    table.move("seat", ", ".join(f"Player {seat}" for seat in range(30)))
    rounds = count(1)
    while "next round" not in table.screen.offered or next(rounds) < 20:
        kind = next(kind for kind in table.screen.offered if kind != "hit")
        table.move(kind, *["1"] * (kind == "bet"))
    return "TwentyOne, 30 players, round 20", table, mend


def last_click(table, mend=lambda: None):
    """A function that takes the last move back, and returns the button that makes it again."""
    move, view = table.moves[-1], show_live(table)
    label = next(control.label for control in table.game.controls if control.kind == move.kind)

    def control(description):
        return next(found for found in usable(view.box) if found.description == description)

    def take_back():
        control("Undo").click()
        fields = [found for found in usable(view.box) if isinstance(found, ipywidgets.Text)]
        for field, typed in zip(fields, move.typed, strict=False):
            field.value = typed
        mend()
        return control(label)

    return take_back


def bare_widget():
    button, text, numbers = ipywidgets.Button(), ipywidgets.HTML(), count()
    button.on_click(lambda _: setattr(text, "value", f"<b>{next(numbers)}</b>"))
    return lambda: button


def report(name, next_button, clicks=CLICKS):
    walls, cpus = [], []
    for _ in range(clicks):
        button = next_button()
        wall, cpu = time.perf_counter(), time.process_time()
        button.click()
        walls.append((time.perf_counter() - wall) * 1000)
        cpus.append((time.process_time() - cpu) * 1000)
    figures = statistics.median(cpus), statistics.median(walls), max(walls)
    print(f"{name:38}" + "".join(f"{figure:14.1f}" for figure in figures))


def measure():
    print(f"{f'ms a click, of {CLICKS}':38}{'median CPU':>14}{'median wall':>14}{'worst wall':>14}")
    report("A bare ipywidgets update", bare_widget())
    for game in (playlist, blackjoker, blackjoker_for_several, house_of_cards, twentyone):
        name, table, mend = game()
        moves = len(table.moves)
        report(name, last_click(table))
        report(f"  just after a mend, of {MENDS}", last_click(table, mend), MENDS)
        assert len(table.moves) == moves and not table.screen.fault


def main():
    def show(message):
        content = message["content"]
        print(content.get("text") or "\n".join(content.get("traceback", [])), end="")

    code = f"import sys; sys.path.append({str(Path(__file__).parents[2])!r})\n"
    code += "from tools.benchmarks.tables import measure; measure()"
    with tempfile.TemporaryDirectory() as folder, run_kernel(cwd=folder) as kernel:
        reply = kernel.execute_interactive(code, output_hook=show)
    raise SystemExit(reply["content"]["status"] != "ok")


if __name__ == "__main__":
    main()
