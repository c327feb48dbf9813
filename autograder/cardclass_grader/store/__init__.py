"""What a course keeps on disk: its folders, settings, checks, gradebook and records."""
