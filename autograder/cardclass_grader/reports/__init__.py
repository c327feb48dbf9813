"""What people read after grading: the grade sheet, the class report and the feedback pages."""
