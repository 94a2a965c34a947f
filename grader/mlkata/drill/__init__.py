"""Drill items and paper quizzes. Nothing here knows who is answering or when."""
