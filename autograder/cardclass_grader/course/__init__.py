"""What a course keeps: its folders, settings, checks, gradebook and database."""
