"""Single key presses, without Enter."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

if sys.platform == "win32":
    import msvcrt

    @contextmanager
    def single_keys() -> Iterator[None]:
        yield

    def pressed(*, wait: bool = False) -> str:
        return msvcrt.getwch().lower() if sys.stdin.isatty() and (wait or msvcrt.kbhit()) else ""

else:
    import select
    import signal
    import termios
    import tty

    @contextmanager
    def single_keys() -> Iterator[None]:
        if not os.isatty(0):
            yield
            return
        before = termios.tcgetattr(0)
        try:
            tty.setcbreak(0, termios.TCSANOW)
            # After Ctrl-Z and `fg`, the shell has left the terminal waiting for Enter again.
            signal.signal(signal.SIGCONT, lambda *details: tty.setcbreak(0, termios.TCSANOW))
            yield
        finally:
            signal.signal(signal.SIGCONT, signal.SIG_DFL)
            termios.tcsetattr(0, termios.TCSANOW, before)

    def pressed(*, wait: bool = False) -> str:
        """The next key, or "" if there is none. An arrow key is several characters, and counts as one."""
        if not select.select([0], [], [], None if wait else 0)[0]:
            return ""
        key = os.read(0, 1)
        if key == b"\x1b" and select.select([0], [], [], 0)[0]:
            key += os.read(0, 16)
        return key.decode(errors="replace").lower()
