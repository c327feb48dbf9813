"""Playlist: a first class, an object that holds others, and a menu that checks its input."""

from cardclass.checking import Assignment, Names, Prediction, Program, Setup, Step, Student


def _afresh(names: Names, setup: Setup) -> list[object]:
    """Replace any playlist made outside the program, which would keep the last run's songs."""
    if isinstance(names, Student):
        for name, value in list(names.names.items()):
            if type(value).__name__ == "Playlist":
                names.swap(name, names["Playlist"]())
    return []


PLAYLIST = Program(
    name="playlist",
    function="run_playlist",
    prompts=[
        r"Please enter your choice:",
        r"Title of the song: ",
        r"Name of the artist: ",
        r"Duration \(seconds\): ",
    ],
    arguments=_afresh,
)

ASSIGNMENT = Assignment(
    id="playlist",
    title="Playlist",
    steps=[
        Step("song", "Your first class", ["Song"]),
        Step("song-text", "A song that prints well", ["Song"]),
        Step("playlist", "An object that holds others", ["Playlist"]),
        Step("total", "A method that returns", ["Playlist"]),
        Step("display", "A method that prints", ["Playlist"]),
        Step("own-test", "Write a test", ["test_volume"]),
        Step("menu", "The menu", ["run_playlist"]),
        Step("adding", "Adding a song", ["run_playlist"]),
        Step("bad-answers", "Checking what is typed", ["run_playlist"]),
    ],
    programs=[PLAYLIST],
    predictions={
        "same-song-twice": Prediction(
            690,
            why="A song counts each time that it is added: 240 + 210 + 240.",
            hint="Write down the playlist's songs in order, then add up their durations.",
            nudges={
                450: "A playlist keeps every song that is added, even one that it has already.",
                3: "That is the number of songs. The play time is in seconds.",
            },
        ),
        "good-durations": Prediction(
            2,
            why="Only 180, and the 45 once its spaces are trimmed, are whole numbers above 0.",
            hint="Trim each answer. Then ask: is it a whole number, and is it above 0?",
            nudges={
                1: "Spaces around an answer are trimmed before it is looked at.",
                3: "Look at each one again. Is 0 above 0? Is 3.5 whole?",
            },
        ),
    },
)
