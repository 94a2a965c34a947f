"""Auto-graded exercises for classical machine learning."""
