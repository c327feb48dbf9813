"""A check cell shows its result at once, and then the line, and leaves the notebook as it was."""

import nbformat
from nbclient import NotebookClient

SONG = """class Song:
    def __init__(self, title, artist, duration):
        self.title = title
        self.artist = artist
        self.duration = duration
"""
CHECK = 'cardclass.check("playlist", "song")'
STATE = "[id(Song), id(Song.__init__.__code__), os.getcwd(), sorted(os.listdir())]"


def test_the_line_comes_from_the_cell_that_was_run_last(tmp_path):
    cells = [
        "import cardclass, os",
        SONG.replace("self.title = title", "self.title = artist"),
        SONG.replace("self.artist = artist", "artist = artist"),
        STATE,
        CHECK,
        STATE,
        SONG,
        CHECK,
        SONG.replace("duration):", "duration)"),
        CHECK,
    ]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(c) for c in cells])
    resources = {"metadata": {"path": str(tmp_path)}}
    NotebookClient(notebook, allow_errors=True, resources=resources).execute()
    shown = [[output.get("data", {}) for output in cell.outputs] for cell in notebook.cells]

    meanwhile, result = shown[4]
    assert meanwhile["text/html"] == ""
    assert "cell [3], line 4, in Song.__init__" in result["text/html"]
    assert result["text/html"].count("gone when the method ends") == 1
    assert shown[3] == shown[5]
    assert len(shown[7]) == 1 and "✗" not in shown[7][0]["text/html"]
    # The kernel still has the right class, but the cell would be handed in as it is now.
    assert (
        "SyntaxError" in shown[9][-1]["text/html"]
        and "cell [9], line 2" in shown[9][-1]["text/html"]
    )
