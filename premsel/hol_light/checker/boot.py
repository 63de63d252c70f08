"""Starts a bare toplevel that runs the bridge in place of hol.ml."""

import os
import socket
import subprocess
import tempfile
import threading
from pathlib import Path

from premsel.budget import Budget, OutOfTime
from premsel.errors import PremselError
from premsel.hol_light.checker.connection import Connection, Died
from premsel.hol_light.checker.plan import BRIDGE
from premsel.hol_light.installation import INSTALL, Installation
from premsel.library.files import write_atomically
from premsel.process import pass_on_priority

_SECONDS = 60.0
_STARTER = b'exec "$@" -init ../bridge.ml\n'
"""Every hol.sh runs its toplevel through LINE_EDITOR, and of two `-init`s the last counts."""


def boot(installation: Installation, folder: Path, budget: Budget) -> Connection:
    # HOL Light looks for its own files in the current folder first, so it starts in an empty one.
    (empty := folder / "empty").mkdir(exist_ok=True)
    # hol.sh does not quote what it is given, so it gets relative paths.
    write_atomically(folder / "bridge.ml", BRIDGE.read_bytes())
    write_atomically(folder / "start.sh", _STARTER)
    launcher, starter = installation.launcher(), ["/bin/sh", "../start.sh"]
    command = [str(launcher)] if launcher.suffix == ".sh" else [*starter, str(launcher)]
    variables = {"HOLLIGHT_DIR": str(installation.folder), "LINE_EDITOR": " ".join(starter)}
    ours, theirs = socket.socketpair()
    toplevel = Connection(ours)
    with tempfile.TemporaryFile() as log:
        try:
            with theirs:
                process = subprocess.Popen(
                    command,
                    cwd=empty,
                    env=os.environ | variables,
                    stdin=theirs.fileno(),
                    stdout=log,
                    stderr=log,
                    start_new_session=True,
                )
            pass_on_priority(process.pid)
            threading.Thread(target=process.wait, daemon=True).start()
            toplevel.receive(budget.within(_SECONDS))
        except (Died, OSError, OutOfTime) as error:
            toplevel.close()
            if budget.over:
                raise OutOfTime from None
            log.seek(0)
            said = " ".join(log.read().decode(errors="replace").split())[-300:] or str(error)
            raise PremselError(
                f"HOL Light did not start ({launcher}): {said} To repair it: {INSTALL}"
            ) from None
    return toplevel
