"""Finding installed programs and optional packages."""

import os
import shutil
import sysconfig
from importlib.util import find_spec
from pathlib import Path

from premsel.errors import PremselError

# An editor started from the desktop often lacks the PATH of the user's shell.
_USUAL_FOLDERS = ("~/.local/bin", "~/bin", "/opt/homebrew/bin", "/usr/local/bin", "/usr/bin")


def find_program(name: str) -> Path | None:
    folders = [*os.get_exec_path(), sysconfig.get_path("scripts"), *map(os.path.expanduser, _USUAL_FOLDERS)]
    # A relative entry would let the folder that happens to be open supply the program.
    found = shutil.which(name, path=os.pathsep.join(filter(os.path.isabs, folders)))
    return Path(found) if found else None


def require_extra(extra: str, module: str, user: str) -> None:
    if find_spec(module) is None:
        raise PremselError(
            f"{user} needs the `{extra}` extra. In premsel's folder, run: pip install '.[{extra}]'"
        )
