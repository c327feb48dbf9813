"""What `nbgrader autograde` runs. Courses name this package in their nbgrader_config.py."""
