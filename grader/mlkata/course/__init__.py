"""A course: an ordinary nbgrader folder, graded by our engine, with a private store beside the gradebook."""
