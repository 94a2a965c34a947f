"""What students hand in, read into cells and then an outline. Student code is parsed here, and never run."""

from mlkata.submission.cells import Cell, Submission, one_module
from mlkata.submission.documents import source_cells
from mlkata.submission.files import Files, Unreadable, read_file, read_folder
from mlkata.submission.finding import Work, find_work, topic_named
from mlkata.submission.outline import Exercises, Outline
from mlkata.submission.own_files import read_paths
from mlkata.submission.readings import Reading

__all__ = [
    "Cell",
    "Exercises",
    "Files",
    "Outline",
    "Reading",
    "Submission",
    "Unreadable",
    "Work",
    "find_work",
    "one_module",
    "read_file",
    "read_folder",
    "read_paths",
    "source_cells",
    "topic_named",
]
