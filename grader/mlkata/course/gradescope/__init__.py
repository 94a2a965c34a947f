"""An assignment as a Gradescope autograder: `building` makes the zip, and `running` is what runs inside it."""

from mlkata.course.gradescope.building import build_autograder

__all__ = ["build_autograder"]
