"""`restyle` on one file, except that some names make its process crash or hang. Workers import this module."""

import ctypes
import faulthandler
import os
import resource
import signal
from pathlib import Path

from docstyle.cli.restyle import _work


def restyle(task, **options):
    name = task.path.stem
    if name.endswith("crash"):
        faulthandler.disable()  # pytest's would print the stack
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        ctypes.string_at(0)
    if name.endswith("hang"):
        signal.signal(signal.SIGTERM, signal.SIG_IGN)  # as native code would
        Path("hanging").write_text(str(os.getpid()))
        signal.pause()
    if name.endswith("ends-its-host") and not Path("ended").exists():
        Path("ended").write_text(str(os.getppid()))
        os.kill(os.getppid(), signal.SIGKILL)
    return _work(task, **options)
