"""Notebooks that students get: a lesson, stubs, and self-checks that need NumPy alone."""

from mlkata.handout.homework import source_notebook

__all__ = ["source_notebook"]
