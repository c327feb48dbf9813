"""Marking sheets go out to a team, and come back."""

import csv
import re
import shutil
from datetime import datetime

import openpyxl
import pytest

from cardclass.errors import CardclassError
from cardclass_grader.manual.export_sheets import order_by_similarity
from tests.grading.support import (
    as_bytes,
    gradebook,
    query,
    set_question_points,
    sheet,
    write_files,
)
from tests.grading.term import A, Term, canvas_sheet, table, work
from tests.samples import worked_notebook, wrong_answers
from tests.support import run

ANSWERS = {
    "007": "Each playlist makes its own list.",
    "bo": '=HYPERLINK("x")\x07\n- and <b>more</b>',
    "cy": "Every playlist makes its own new list.",
    "di": "Because self is the class.",
}


@pytest.fixture
def term(term):
    set_question_points(term.course, A, 5)
    term.grade({f"{name}.ipynb": work(3, answer=text) for name, text in ANSWERS.items()})
    return term


def export(term, name="marks.xlsx", *options):
    run(
        "export",
        A,
        "--course",
        term.course,
        "--to",
        "marking",
        "--out",
        term.folder / name,
        *options,
    )
    return term.folder / name


def rows_of(path):
    headings, *rows = openpyxl.load_workbook(path).active.values
    return [dict(zip(headings, row, strict=True)) for row in rows]


def fill(path, student, part="Written question", **values):
    book = openpyxl.load_workbook(path)
    headings = [cell.value for cell in book.active[1]]
    rows = (
        [*book["Marks"].rows, *book["Other steps"].rows] if "Other steps" in book else book.active
    )
    (row,) = (r for r in rows if r[0].value == student and part in r[2].value)
    for heading, value in values.items():
        row[headings.index(heading)].value = value
    book.save(path)


def read_back(term, *paths):
    return run("import", A, *paths, "--course", term.course)


def test_the_sheet_holds_text_as_text_with_like_answers_together(term):
    path = export(term)
    book, rows = openpyxl.load_workbook(path), rows_of(path)
    assert {row["student"]: row["what to judge"] for row in rows} == {
        name: text.replace("\x07", "") for name, text in ANSWERS.items()
    }
    assert not any(cell.data_type == "f" for row in book.active.rows for cell in row)
    order = [row["student"] for row in rows]
    assert abs(order.index("007") - order.index("cy")) == 1
    assert ("A guide.",) in book["How to mark"].values
    assert "marks 0, comments 0, seen 0" in read_back(term, path)
    with pytest.raises(CardclassError, match="may hold marks"):
        export(term)


def test_a_team_marks_answers_and_reviews(term):
    term.grade({"ed.ipynb": work(0), "flo.pdf": b"%PDF"})
    term.toggle_flag("di")
    export(term, "marks.xlsx", "--markers", "one, two")
    paths = [term.folder / f"marks-{name}.xlsx" for name in ("one", "two")]
    for path in paths:
        for row in rows_of(path):
            if row["part"] == "Written question":
                fill(path, row["student"], mark=4, comment=f"- `self`, {row['student']}")
            else:
                fill(path, row["student"], "Sums", seen="Yes", mark={"flo": 2}.get(row["student"]))
    assert [len(rows_of(path)) for path in paths] == [3, 5]
    said = read_back(term, *paths)
    assert "marks 6, comments 5, seen 3" in said and "Not entered" not in said
    assert term.marks() == dict.fromkeys(ANSWERS, "7") | {"ed": "0", "flo": "6"}
    assert term.to_look_at() == []
    assert term.feedback("007").select_one("#comments li").text == "self, 007"
    again = read_back(term, *paths)
    assert "marks 0, comments 0, seen 0" in again and "Not entered" not in again


def test_a_conflict_is_named_and_nothing_newer_is_overwritten(term):
    path = export(term)
    for student in ("007", "bo", "cy"):
        fill(path, student, mark=4, comment="From the sheet.")
    term.mark_by_hand("007", 1, "question", "Newer.")
    term.mark_by_hand("di", 2, "question", "Newer.")
    term.grade({"bo.ipynb": work(3, answer="Another answer.")})
    said = read_back(term, path)
    assert term.marks() == {"007": "4", "bo": "3", "cy": "7", "di": "5"}
    assert "007, Written question: the mark has been set to 1 since" in said
    assert "007, Written question: the comment has been changed" in said
    assert "bo, Written question: the work or its points have changed" in said
    assert "di," not in said and "Newer." in term.feedback("007").text


def test_two_markers_who_disagree_and_what_is_no_mark_are_named(term):
    first, second = export(term), export(term, "copy.xlsx")
    fill(first, "007", mark=4)
    fill(second, "007", mark=3)
    for student, mark in {"bo": "4/5", "cy": 6, "di": "2,5"}.items():
        fill(first, student, mark=mark)
    said = read_back(term, first, second)
    assert term.marks() == {"007": "3", "bo": "3", "cy": "3", "di": "5.5"}
    for cause in ("different marks", "'4/5' is not a mark", "6 is above the maximum of 5"):
        assert cause in said


def test_a_mark_that_excel_has_made_a_date_is_named_as_one(term):
    fill(path := export(term), "bo", mark=datetime(1900, 1, 4))
    assert "bo, Written question: the mark is formatted as a date" in read_back(term, path)


def test_a_marker_corrects_her_own_sheet_but_a_copy_of_it_overwrites_nothing(term):
    hers, copy = export(term), export(term, "copy.xlsx")
    fill(hers, "bo", mark=1, comment="Thin.")
    read_back(term, hers)
    fill(hers, "bo", mark=2, comment="Fair.")
    assert "Not entered" not in read_back(term, hers)
    assert "Not entered" not in read_back(term, copy)
    fill(copy, "bo", mark=3)
    assert "has been set to 2 since" in read_back(term, copy)
    assert term.marks()["bo"] == "5" and "Fair." in term.feedback("bo").text
    term.mark_by_hand("bo", 4, "question")
    fill(hers, "bo", mark=0)
    assert "has been set to 4 since" in read_back(term, hers)


def test_a_copy_under_another_name_replaces_a_mark_only_when_that_is_asked_for(term):
    fill(first := export(term), "bo", mark=3)
    read_back(term, first)
    fill(second := shutil.copy(first, term.folder / "marks (1).xlsx"), "bo", mark=0)
    assert "the rows give different marks" in read_back(term, first, second)
    assert "has been set to 3 since the sheet was written; --replace" in read_back(term, second)
    assert term.marks()["bo"] == "6"
    said = read_back(term, second, "--replace")
    assert "bo, Written question: the mark was 3, and is set to 0" in said
    assert "Not entered" not in said + read_back(term, second)
    assert "has been set to 0 since" in read_back(term, first)
    assert term.marks()["bo"] == "3"


def test_two_markers_share_copies_of_one_sheet_and_each_corrects_only_their_own(term):
    hers = export(term)
    his = shutil.copy(hers, term.folder / "his.xlsx")
    for path, marks in {hers: {"007": 1, "bo": 1, "cy": 1}, his: {"cy": 2, "di": 2}}.items():
        for student, mark in marks.items():
            fill(path, student, mark=mark)
        said = read_back(term, path)
    assert "cy, Written question: the mark has been set to 1 since" in said
    fill(hers, "007", mark=5)
    fill(hers, "bo", mark="clear")
    assert "Not entered" not in read_back(term, hers)
    assert term.marks() == {"007": "8", "bo": "3", "cy": "4", "di": "5"}


def test_a_correction_may_go_back_to_any_earlier_value(term):
    term.mark_by_hand("bo", 1, "question")
    path = export(term)
    for mark in (4, 2, 4, 1, 2):
        fill(path, "bo", mark=mark)
        assert "Not entered" not in read_back(term, path)
        assert term.marks()["bo"] == str(3 + mark)


def test_a_correction_may_change_only_a_comments_indent(term):
    term.mark_by_hand("bo", 1, "question", "if a:\nb()")
    path = export(term)
    for comment in ("if a:\n    b()", "  if a:\n    b()", "if a:\nb()"):
        fill(path, "bo", comment=comment)
        assert "comments 1" in read_back(term, path)
        assert query(term.course, "SELECT manual_comment FROM comment").count((comment,)) == 1


def test_a_mark_under_comment_is_named_and_a_comment_can_be_cleared(term):
    path = export(term)
    for student, comment in {"bo": "5", "cy": "2,5 / 5", "di": "5 points"}.items():
        fill(path, student, comment=comment)
    said = read_back(term, path)
    assert said.count("is under comment; move it to mark") == 2 and "comments 1" in said
    for student in ("bo", "cy", "di"):
        fill(path, student, mark=5, comment="Clear")
    assert "di, Written question: the comment was '5 points'" in read_back(term, path)
    assert term.marks()["di"] == "8" and not term.feedback("di").select("#comments")
    assert read_back(term, path).startswith("Entered: marks 0, comments 0, seen 0.\nNot final")


def test_a_blank_cell_removes_nothing_in_any_sheet(term):
    fill(path := export(term), "bo", mark=4, comment="Good.")
    read_back(term, path)
    for each in (path, export(term, "new.xlsx")):
        fill(each, "bo", mark=None, comment=None)
        assert "marks 0, comments 0" in read_back(term, each, "--replace")
        assert term.marks()["bo"] == "7" and "Good." in term.feedback("bo").text


def test_any_step_of_any_student_can_be_overruled(term):
    for student in ANSWERS:
        term.mark_by_hand(student, 5, "question")
    fill(path := export(term), "cy", "Sums", mark=1, comment="It was copied from the slides.")
    assert "marks 1, comments 1" in read_back(term, path)
    assert term.marks() == dict.fromkeys(ANSWERS, "8") | {"cy": "6"}


def test_rows_that_were_sorted_without_their_keys_are_refused(term):
    path, marks = export(term), dict(zip(ANSWERS, (1, 2, 3, 4), strict=True))
    for student, mark in marks.items():
        fill(path, student, mark=mark)
    book = openpyxl.load_workbook(path)
    rows = list(book.active.iter_rows(min_row=2, max_col=9))
    values = [[cell.value for cell in row] for row in rows]
    for row, moved in zip(rows, [values[0], *values[2:], values[1]], strict=True):
        for cell, value in zip(row, moved, strict=True):
            cell.value = value
    book.save(path)
    said, unmoved = read_back(term, path), values[0][0]
    assert said.count("but its key is for") == 3
    assert term.marks() == dict.fromkeys(ANSWERS, "3") | {unmoved: str(3 + marks[unmoved])}


def test_marks_come_back_after_an_older_gradebook_is_restored(term):
    older = shutil.copy(term.course / "gradebook.db", term.folder)
    fill(path := export(term), "bo", mark=4, comment="Good.")
    fill(path, "cy", "Sums", mark=1)
    read_back(term, path)
    shutil.copy(older, term.course)
    term.grade()
    assert (term.marks()["bo"], term.marks()["cy"]) == ("3 review", "3 review")
    assert "without the mark of 1 that check-sums had" in term.note("cy")
    assert "marks 2, comments 1" in read_back(term, path)
    assert (term.marks()["bo"], term.marks()["cy"], term.to_look_at()) == ("7", "1", [])


def test_a_mark_typed_as_a_percentage_is_refused(term):
    book = openpyxl.load_workbook(path := export(term))
    book.active["G2"].value, book.active["G2"].number_format = 0.8, "0%"
    book.save(path)
    assert "'80%' is not a mark" in read_back(term, path)
    assert set(term.marks().values()) == {"3"}


def test_an_upload_never_replaces_a_marking_sheet(term):
    rows = rows_of(export(term))
    filled = write_files(term.folder, {"marks.csv": table([list(rows[0]), list(rows[0].values())])})
    before = (filled / "marks.csv").read_bytes()
    with pytest.raises(CardclassError, match="not an earlier export"):
        term.export("canvas", canvas_sheet(("Bo", 1, "bo")), out=filled / "marks.csv")
    assert (filled / "marks.csv").read_bytes() == before


def test_only_unfinished_work_is_dealt_out_and_the_whole_sheet_has_the_rest_last(term):
    term.grade({"flo.pdf": b"%PDF"})
    fill(path := export(term), "flo", "Sums", seen="yes")
    read_back(term, path)
    term.mark_by_hand("bo", 4, "question")
    term.mark_by_hand("cy", 2)
    export(term, "next.xlsx", "--markers", "one")
    dealt = [(row["student"], row["out of"]) for row in rows_of(term.folder / "next-one.xlsx")]
    assert sorted(dealt) == [("007", 5), ("cy", 5), ("di", 5), ("flo", 3), ("flo", 5)]
    said = term.export("marking", out=(whole := term.folder / "whole.xlsx"))
    assert "written answers 4, reviews 1, already marked 2" in said
    assert all(row["what to judge"].startswith("ALREADY MARKED") for row in rows_of(whole)[5:])
    fill(whole, "bo", mark=0)
    assert "the mark was 4, and is set to 0" in read_back(term, whole)


def test_a_new_sheet_has_the_steps_of_work_that_is_marked_by_hand_or_half_marked(term):
    term.grade({"ed.ipynb": work(0), "flo.pdf": b"%PDF"})
    fill(path := export(term), "ed", "Sums", mark=1, seen="yes")
    fill(path, "flo", mark=4)
    fill(path, "flo", "Sums", seen="x")
    read_back(term, path)
    assert term.to_look_at() == ["flo"]
    for student in ("ed", "flo"):
        fill(path := export(term, f"{student}.xlsx"), student, "Sums", mark=2)
        read_back(term, path)
    assert (term.marks()["ed"], term.marks()["flo"], term.to_look_at()) == ("2", "6", [])


def test_what_a_veto_withholds_is_restored_by_a_word_and_not_by_halves(course, tmp_path):
    lesson, term = "blackjoker", Term(course)
    blackjack = as_bytes(worked_notebook(lesson, wrong_answers(lesson)["plays-blackjack"]))
    term.grade({"half.ipynb": blackjack, "whole.ipynb": blackjack}, lesson)
    term.export("marking", out=(path := tmp_path / "marks.xlsx"), assignment=lesson)
    first_step = rows_of(path)[0]
    assert "To give the 88.4 points all the same, type restore" in first_step["what to judge"]
    fill(path, "half", "Step 1:", mark=1, seen="yes")
    fill(path, "whole", "Step 1:", mark=1, seen="Restore")
    assert "Not entered" not in run("import", lesson, path, "--course", course)
    earned = float(re.search(r"would earn (\d+(?:\.\d+)?)", first_step["what to judge"])[1])
    assert term.marks(lesson) == {"half": "1 review", "whole": f"{88.4 - earned + 1:g}"}
    assert "others still earn nothing" in sheet(course, lesson)["half"]["note"]


def test_a_review_says_why_a_step_with_failed_checks_has_its_points(course, tmp_path):
    lesson, term = "blackjoker", Term(course)
    slipped = as_bytes(worked_notebook(lesson)).replace(b"< 17:", b"< 17")
    term.grade({"ed.ipynb": slipped}, lesson)
    with gradebook(course) as book:
        book.find_submission_notebook(lesson, lesson, "ed").flagged = True
        book.db.commit()
    term.export("marking", out=(path := tmp_path / "marks.xlsx"), assignment=lesson)
    last = rows_of(path)[-1]
    assert last["checks gave"] == last["out of"] and "Failed:" in last["what to judge"]
    assert "Points given back, since one slip" in last["what to judge"]


def test_a_sheet_that_was_sorted_and_saved_as_csv_is_read(term):
    term.mark_by_hand("bo", 1, "question", "Très bien → 好")
    rows = sorted(rows_of(export(term)), key=lambda row: row["student"], reverse=True)
    rows[-1] |= {"student": 7, "mark": "4,5", "comment": "Two\r\nlines; é"}
    with (term.folder / "m.csv").open("w", encoding="cp1252", errors="replace", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0])[::-1], delimiter=";")
        writer.writeheader()
        writer.writerows(rows)
    assert "marks 1, comments 1" in read_back(term, term.folder / "m.csv")
    assert term.marks()["007"] == "7.5" and "lines; é" in term.feedback("007").text
    assert "Très bien → 好" in term.feedback("bo").text
    with pytest.raises(CardclassError, match="not a sheet from"):
        read_back(term, term.course / "grades" / f"{A}.csv")


def test_a_group_is_marked_once(term):
    term.settings('groups = [["cy", "partner"]]')
    term.grade()
    path = export(term)
    assert len(rows_of(path)) == len(ANSWERS)
    fill(path, "cy", mark=5)
    read_back(term, path)
    assert (term.marks()["cy"], term.marks()["partner"]) == ("8", "8")


def test_every_answer_is_placed_once_beside_its_like():
    texts = ["a tie is rare", "shorter code", "", "a tie is very rare", "the code is shorter", "?"]
    order = order_by_similarity(texts)
    assert sorted(order) == list(range(len(texts)))
    assert abs(order.index(0) - order.index(3)) == abs(order.index(1) - order.index(4)) == 1
