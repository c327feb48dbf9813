"""An autograder for Gradescope: `archive` makes its zip, and `results` runs inside it."""
