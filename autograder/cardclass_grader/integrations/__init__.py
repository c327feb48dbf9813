"""Where the kit meets other tools: nbgrader, Gradescope, and the students' bundle."""
