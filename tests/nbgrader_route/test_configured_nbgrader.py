"""nbgrader's own commands, in a course that `cardclass init` made."""

from cardclass_grader.grading.pipeline import grade
from tests.grading.support import (
    cells_of,
    code_cell,
    exported,
    feedback,
    gradebook,
    grades_in,
    lesson_of,
    nbgrader,
    pasted,
    question_of,
    read_notebook,
    scores,
    slipped_notebook,
    stripped,
    write_files,
)
from tests.grading.term import canvas_sheet, work
from tests.samples import notebook_bytes, untouched_notebook, worked_notebook

A = "playlist"


def ordinary_notebook(answer):
    """It may use the kit's cards and pictures, name it, and even practise one of its checks."""
    notebook = lesson_of(answer, "import cardclass\nassert x == 2 and cardclass.Deck()", "sum", 3)
    notebook["cells"].append(code_cell('# cardclass.check("playlist", "song")'))
    notebook["metadata"]["kernelspec"]["display_name"] = "Python (cardclass)"
    return notebook


def test_autograde_repairs_and_confines_ours_and_leaves_other_assignments_to_nbgrader(course):
    no_check, writer = worked_notebook(A), worked_notebook(A)
    no_check["cells"].remove(cells_of(no_check, "check-")[0])
    writer["cells"].append(code_cell(f"open({str(course / 'planted.txt')!r}, 'w')"))
    handed_in = {
        "pasted": pasted(worked_notebook(A)),
        "colab": stripped(worked_notebook(A)),
        "no-check": no_check,
        "bom": b"\xef\xbb\xbf" + notebook_bytes(worked_notebook(A)),
        "writer": writer,
        "empty": b"",
    }
    files = {
        f"submitted/{student}/{A}/{A}.ipynb": content for student, content in handed_in.items()
    }
    files[f"submitted/renamed/{A}/{A} (1).ipynb"] = worked_notebook(A)
    files["source/sums/sums.ipynb"] = ordinary_notebook("x = 2")
    files["submitted/pasted/sums/sums.ipynb"] = ordinary_notebook("x = 1 + 1")
    write_files(course, files)

    nbgrader(course, "generate_assignment", "sums")
    nbgrader(course, "autograde", "*")
    nbgrader(course, "generate_feedback", "*")
    marks = {key: float(row["score"]) for key, row in exported(course).items()}
    right = ["pasted", "colab", "no-check", "bom", "writer", "renamed"]
    assert [marks[A, student] for student in right] == [100] * 6
    assert marks["sums", "pasted"] == 3
    assert not (course / "planted.txt").exists()
    statuses = {standing.student: standing.status for standing in grades_in(course, A)}
    assert (statuses["writer"], statuses["empty"]) == ("review", "unreadable")
    assert "copied and pasted" in feedback(course, A, "pasted")
    assert "Test cell" in feedback(course, "sums", "pasted")


def test_work_goes_out_and_feedback_comes_back_through_the_exchange(course, tmp_path):
    home = tmp_path / "home"
    config = (
        f"c.Exchange.root = {str(course / 'exchange')!r}\n"
        "c.CourseDirectory.course_id = 'course'\nc.CourseDirectory.student_id = 'ann'\n"
    )
    write_files(home, {"nbgrader_config.py": config})
    nbgrader(course, "release_assignment", A)
    nbgrader(home, "fetch_assignment", A)
    fetched = read_notebook(home / A / f"{A}.ipynb")
    blank = [cell["source"] for cell in cells_of(untouched_notebook(A), "answer-")]
    assert ["".join(cell["source"]) for cell in cells_of(fetched, "answer-")] == blank
    write_files(home, {f"{A}/{A}.ipynb": slipped_notebook(A)})
    nbgrader(home, "submit", A)
    nbgrader(course, "collect", A)

    # Work from an LMS, which has no timestamp and no secret, must not stop the others' feedback.
    ann, _ = grade(course, A, write_files(tmp_path / "in", {"bob.py": "x = 1"})).grades
    assert ann.submitted
    assert 0 < scores(course, A)["ann"] < 100
    with gradebook(course) as book:
        assert book.find_submission(A, "ann").timestamp == ann.submitted.replace(tzinfo=None)
    nbgrader(course, "release_feedback", A)
    nbgrader(home, "fetch_feedback", A)
    (returned,) = home.glob(f"{A}/feedback/*/{A}.html")
    assert returned.read_text(encoding="utf-8") == feedback(course, A, "ann")


def test_nbgraders_own_feedback_accepts_what_grade_wrote_and_runs_no_students_script(
    course, tmp_path
):
    notebook = slipped_notebook(A)
    attack = "<img src=x onerror=alert(7)>\n\n</pre><script>alert(7)</script>"
    question_of(notebook)["source"] = attack
    notebook["cells"] += [
        {"cell_type": "raw", "metadata": {"format": "text/html"}, "source": attack},
        code_cell(f"# {attack!r}")
        | {
            "outputs": [
                {"output_type": "display_data", "metadata": {}, "data": {"text/html": attack}}
            ]
        },
    ]
    files = {"ann.ipynb": notebook, "bob.py": "x = 1", "cy.pdf": b"%PDF"}
    grade(course, A, write_files(tmp_path / "in", files))
    (course / "nbgrader_config.py").unlink()
    nbgrader(course, "generate_feedback", A, "--force")
    page = feedback(course, A, "ann")
    assert f"Score: {scores(course, A)['ann']} / 100.0" in page
    assert "&lt;script&gt;alert(7)" in page
    assert "<script>alert(7)" not in page
    assert "<img src=x" not in page


def test_a_collected_folder_may_be_that_of_a_student_who_has_another_id(term):
    term.settings(roster=canvas_sheet(("Bo", 102, "bo")))
    term.grade({"bo_102_92_sums.ipynb": work(1)})
    collected = {"sums.ipynb": work(3), "timestamp.txt": "2099-03-02 12:00:00.000000 UTC"}
    write_files(term.course / "submitted/bo/sums", collected)
    nbgrader(term.course, "autograde", "sums")
    assert {key: row["score"] for key, row in exported(term.course).items()} == {
        ("sums", "102"): "3.0"
    }
