"""`play`, `check` and the workbook, as a user meets them."""

import os
import re
import signal
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from cardclass import catalog
from cardclass.commands import workbook
from tests import samples
from tests.grading.support import starting_with
from tests.support import CARDCLASS, ROOT, cardclass

DEALER_WINS = ROOT / "sample_io" / "blackjoker" / "dealer-wins"


def saved(folder, assignment, notebook=None):
    path = folder / f"{assignment}.ipynb"
    path.write_bytes(samples.notebook_bytes(notebook or samples.worked_notebook(assignment)))
    return path


def one_line(ran, status):
    assert ran.returncode == status, ran.stderr
    [line] = ran.stderr.decode().splitlines()
    return line


@pytest.mark.parametrize("program", [program.name for program in catalog.kit_programs()])
def test_input_that_ends_early_gets_one_line(program, tmp_path):
    assert "input ended" in one_line(cardclass("play", program, cwd=tmp_path), 1)


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
@pytest.mark.parametrize("own_code", [False, True])
def test_ctrl_c_gets_one_line(own_code, tmp_path):
    script = tmp_path / "mine.py"
    script.write_text("def run_playlist():\n while 1:\n  try: input('choice:')\n  except: pass")
    command = [CARDCLASS, "play", "playlist", *["--from", script] * own_code]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    # A test run that was started in the background would pass an ignored SIGINT on.
    pipes["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(command, **pipes) as game:
        printed = b""
        while not printed.endswith(b"choice:"):
            printed += game.stdout.read(1) or pytest.fail("the program ended")
        game.send_signal(signal.SIGINT)
        assert (game.wait(timeout=60), game.stderr.read()) == (130, b"Stopped by Ctrl-C.\n")


@pytest.mark.parametrize(
    ("deck", "says"),
    [
        ("2s 3s\n4s 1x", "line 2: '1x' is not a card"),
        ("\n\nAh Kd ah", "line 3: Ah comes twice"),
        ("*h", "line 1: *h is a Joker"),
    ],
)
def test_a_bad_deck_file_gets_one_line(deck, says, tmp_path):
    (tmp_path / "deck.txt").write_text(deck)
    ran = cardclass("play", "blackjoker", "--deck", tmp_path / "deck.txt")
    assert says in one_line(ran, 2) and ran.stdout == b""


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_saved_on_windows_play_the_same(encoding, tmp_path):
    (tmp_path / "deck.txt").write_bytes("10D  ks Ah 4c 5d\r\n".encode(encoding))
    stdin = "Peter\r\nh\r\nS".encode(encoding)
    ran = cardclass("play", "blackjoker", "--deck", tmp_path / "deck.txt", stdin=stdin)
    assert ran.stdout == (DEALER_WINS / "stdout.txt").read_bytes()


def test_a_seed_repeats_a_game():
    games = [
        cardclass("play", "blackjoker", "--seed", seed, stdin=b"Al\ns\n") for seed in (1, 1, 2)
    ]
    assert games[0].stdout == games[1].stdout != games[2].stdout


def test_play_from_a_notebook_prints_the_game_and_nothing_else(tmp_path):
    arguments = ["--from", saved(tmp_path, "blackjoker"), "--deal", "10d Ks Ah 4c 5d"]
    ran = cardclass("play", "blackjoker", *arguments, stdin=b"Peter\nh\nS\n")
    assert (ran.stdout, ran.stderr) == ((DEALER_WINS / "stdout.txt").read_bytes(), b"")


def test_play_from_unfinished_code_says_what_is_missing(tmp_path):
    path = saved(tmp_path, "playlist", samples.untouched_notebook("playlist"))
    ran = cardclass("play", "playlist", "--from", path)
    assert ran.returncode == 1 and b"`run_playlist` is not written yet" in ran.stderr


def test_check_passes_a_worked_notebook_and_says_that_it_is_unconfined(tmp_path):
    ran = cardclass("check", "playlist", saved(tmp_path, "playlist"))
    assert "unconfined" in ran.stderr.decode()
    assert ran.returncode == 0 and b"Before you hand in" not in ran.stdout


def test_check_warns_of_accidents(tmp_path):
    notebook = samples.worked_notebook("playlist")
    notebook["cells"].append(next(c for c in notebook["cells"] if c["id"].startswith("answer-")))
    path = saved(tmp_path, "playlist", notebook).rename(tmp_path / "playlist (1).ipynb")
    ran = cardclass("check", "playlist", path)
    assert ran.returncode == 0 and b"copied and pasted" in ran.stdout and b"renamed" in ran.stdout


def test_check_junit_and_pytest_agree(tmp_path):
    slip = next(iter(samples.wrong_answers("playlist").values()))
    path = saved(tmp_path, "playlist", samples.worked_notebook("playlist", slip))
    ran = cardclass("check", "playlist", path, "--junit", "check.xml", cwd=tmp_path)
    command = [sys.executable, "-m", "pytest", f"--cardclass=playlist={path}"]
    direct = subprocess.run([*command, "--junitxml=pytest.xml"], cwd=tmp_path, capture_output=True)

    def outcomes(name):
        cases = ElementTree.parse(tmp_path / name).iter("testcase")
        return [(case.get("name"), [part.tag for part in case]) for case in cases]

    assert ran.returncode == direct.returncode == 1
    assert outcomes("check.xml") == outcomes("pytest.xml")
    assert sum(not tags for _, tags in outcomes("check.xml")) == ran.stdout.decode().count("✓") > 0


@pytest.mark.parametrize(
    "arguments",
    [("play", "poker"), ("check", "poker", __file__), ("check", "playlist", "gone.py"), ("deal",)],
)
def test_a_wrong_call_is_two_lines_at_most(arguments):
    ran = cardclass(*arguments)
    assert ran.returncode == 2 and 1 <= len(ran.stderr.splitlines()) <= 2


def test_the_workbook_never_touches_work(tmp_path):
    assert len(workbook.fill(tmp_path)) == len(catalog.LESSONS)
    blank = (tmp_path / "playlist.ipynb").read_bytes()
    (tmp_path / "playlist.ipynb").write_text("my work")

    assert workbook.fill(tmp_path) == []
    copies = [workbook.fresh_copy(tmp_path, "playlist") for _ in range(2)]

    assert [path.name for path in copies] == ["playlist-fresh.ipynb", "playlist-fresh-2.ipynb"]
    assert copies[1].read_bytes() == blank
    assert (tmp_path / "playlist.ipynb").read_text() == "my work"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "below", "words"),
    [("workbook", "", []), ("workbook", "bank", []), ("mine", "", []), ("mine", "", ["mine"])],
)
def test_lab_inside_a_workbook_opens_that_one(name, below, words, tmp_path):
    files = {tmp_path / name / f"{lesson}.ipynb" for lesson in catalog.LESSONS}
    (tmp_path / name / below).mkdir(parents=True)
    for file in files:
        file.write_text("my work")
    ran = cardclass("lab", *words, "--version", cwd=tmp_path / name / below)
    assert ran.returncode == 0 and set(tmp_path.rglob("*.ipynb")) == files


@pytest.mark.skipif(sys.platform == "win32", reason="runs a POSIX shell")
def test_the_command_that_replays_a_deal_runs_as_printed(tmp_path):
    notebook = starting_with(samples.worked_notebook("blackjoker"), "play_blackjoker", "input('?')")
    (tmp_path / "Ann's work").mkdir()
    saved(tmp_path, "blackjoker", notebook).rename(tmp_path / "Ann's work" / "copy (2).ipynb")
    shell = {"cwd": tmp_path, "env": {"PATH": os.defpath}}
    said = cardclass("check", "blackjoker", "Ann's work/copy (2).ipynb", **shell).stdout.decode()
    command, deal = re.search(r"Play this deal: (.* --deal '(\w+) .*)", said).groups()
    ran = subprocess.run(command, shell=True, input=b"\nAl\ns\n", capture_output=True, **shell)
    assert ran.returncode == 0 and ran.stdout.startswith(b"?") and deal.encode() in ran.stdout, ran
