"""What people read after grading: the grade sheet, the class report and the feedback pages."""

from cardclass_grader.reports.class_page import class_report
from cardclass_grader.reports.feedback import feedback_page
from cardclass_grader.reports.sheet import grade_sheet, history_sheet

__all__ = ["class_report", "feedback_page", "grade_sheet", "history_sheet"]
