"""Finding installed programs."""

import os
import shutil
import sysconfig
from pathlib import Path

# An editor started from the desktop often lacks the PATH of the user's shell.
_USUAL_FOLDERS = ("~/.local/bin", "~/bin", "/opt/homebrew/bin", "/usr/local/bin", "/usr/bin")


def find_program(name: str) -> Path | None:
    folders = [*os.get_exec_path(), sysconfig.get_path("scripts"), *map(os.path.expanduser, _USUAL_FOLDERS)]
    # A relative entry would let the folder that happens to be open supply the program.
    found = shutil.which(name, path=os.pathsep.join(filter(os.path.isabs, folders)))
    return Path(found) if found else None
