"""Shows results to a student, as text and as HTML."""
