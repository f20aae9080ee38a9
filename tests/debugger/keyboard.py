"""keyboard.py COMMAND...: types at the debugger through a terminal."""

import os
import pty
import select
import signal
import sys
import termios
import time

child, terminal = pty.fork()
if child == 0:
    os.execvpe(sys.argv[1], sys.argv[1:], {**os.environ, "TERM": "xterm"})
signal.alarm(300)  # No wait below may hold up the suite. Our end hangs up the terminal, which ends the debugger.

PROMPT = "(warpwise) "


def press(keys: str, wanted: str, then: str = PROMPT) -> None:
    os.write(terminal, keys.encode())
    shown = ""
    while then not in shown.partition(wanted)[2]:
        assert select.select([terminal], [], [], 120)[0], f"after {keys!r}, no {wanted!r} in {shown!r}"
        shown += os.read(terminal, 4096).decode(errors="replace")
    assert "Cannot read termcap" not in shown, shown
    # libedit shows its prompt before it takes the terminal out of line mode, in which a Ctrl-D would be lost.
    while then == PROMPT and termios.tcgetattr(terminal)[3] & termios.ICANON:
        time.sleep(0.01)


UP, LEFT, CTRL_C, CTRL_D = "\x1b[A", "\x1b[D", "\x03", "\x04"
press("", "help lists the commands")
press("tbreak reverse\r", "Breakpoint 1")
press("run\r", "// FIRST")
press("next\r", "int i =")
press("\r", "// FILL")
press(f"print 13{LEFT}2\r", "123 = 123")
press(f"{UP} + 1\r", "123 + 1 = 124")
press("half a li", "half a l", "i")
time.sleep(1)  # libedit notices a signal only while it waits for a key, and it echoes before it waits.
press(CTRL_C, "\n")
press("run spin\r", "starting spin", "\n")
press(CTRL_C, "Paused.")
press("print warpSize\r", "warpSize = 32")
os.write(terminal, CTRL_D.encode())
assert os.waitpid(child, 0)[1] == 0
