"""The part of the engine that needs NumPy 2.0 and nothing else, so that a handout can carry it."""
