from cardclass_grader.integrations.nbgrader.exporters import Autograder, FeedbackWriter

__all__ = ["Autograder", "FeedbackWriter"]
