"""From a student's folder to a verdict."""
