"""An autograder for Gradescope: `packing` makes its zip, and `marking` runs inside it."""
