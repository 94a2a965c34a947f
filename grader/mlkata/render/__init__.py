"""One Result, shown three ways: in a terminal, as JSON and as HTML."""
