import sys

# `python -m` puts the current folder first on the path, and that may be a submission.
if not sys.flags.safe_path:
    del sys.path[0]

from mlkata.cli import main

main()
