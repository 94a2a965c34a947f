"""The process that runs student code. It never holds a check, a reference or an expected value."""
