"""What students hand in, read into cells of source. Nothing here runs or even parses student code."""

from mlkata.submission.files import Files, Unreadable, read_file, read_folder
from mlkata.submission.finding import Submission, Work, find_work, read_paths, topic_named, topics_defined
from mlkata.submission.notebooks import Document, imported_names, source_cells

__all__ = [
    "Document",
    "Files",
    "Submission",
    "Unreadable",
    "Work",
    "find_work",
    "imported_names",
    "read_file",
    "read_folder",
    "read_paths",
    "source_cells",
    "topic_named",
    "topics_defined",
]
