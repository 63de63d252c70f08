"""`premsel doctor`."""

import sys

from premsel import __version__
from premsel.cli import options
from premsel.cli.output import say
from premsel.folders import cache_folder


def doctor() -> None:
    """Show what was found, in which versions, and how to get what is missing."""
    with options.open_workspace() as workspace:
        say(f"premsel {__version__} on Python {sys.version.split()[0]}")
        for subject, found, fix in workspace.doctor():
            if found:
                say(("  found    ", "green"), f"{subject} {found}")
            else:
                say(("  missing  ", "yellow"), f"{subject}. To fix: {fix}")
        say(f"Project root    {workspace.settings.root}")
        say(f"Cache           {cache_folder()}")
        say(f"Learned proofs  {workspace.library.proofs.store.path}")
        for file in workspace.library.proofs.store.set_aside():
            say(("Set aside       ", "yellow"), f"{file}, which was damaged")
