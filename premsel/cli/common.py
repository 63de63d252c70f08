"""The options and output conventions that the commands share."""

from __future__ import annotations

import json
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from premsel.errors import PremselError
from premsel.library.document import Goal
from premsel.library.format import Tracker
from premsel.library.text import printable, read_listing
from premsel.settings import Settings
from premsel.workspace import Workspace

if TYPE_CHECKING:
    from rich.progress import Progress

NOT_PROVED, BAD_INPUT = 1, 2
_COMPLAINTS_SHOWN = 5


GoalNames = Annotated[
    list[str] | None,
    typer.Argument(metavar="GOAL...", help="FILE:NAME, FILE:LINE, or FILE for each open goal in it."),
]
Libraries = Annotated[
    list[str] | None, typer.Argument(metavar="LIBRARY...", help="A folder, a file or FILE:NAME.")
]
Jobs = Annotated[int | None, typer.Option(metavar="N", help="Cores to use. [default: up to 8]")]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Run provers on this dask scheduler's workers.")
]
PremiseCounts = Annotated[str, typer.Option(metavar="N,N", help="The numbers of premises to give provers.")]
RunSeconds = Annotated[float, typer.Option(min=0.01, max=3600, help="CPU time for one prover run.")]
GoalList = Annotated[
    Path | None, typer.Option("--goals", metavar="LIST", help="A file with one GOAL a line.")
]
Deps = Annotated[
    Path | None,
    typer.Option(
        help="Known proofs: a file of `name:premise premise` lines, or a folder of solved problems."
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print one line of JSON per goal, and nothing else.")]
RankerName = Annotated[str | None, typer.Option("--ranker", metavar="NAME", help="How to rank premises.")]
Training = Annotated[
    str | None,
    typer.Option(metavar="written|atp|both", help="Which known proofs to learn from. [default: both]"),
]
Statement = Annotated[
    str | None,
    typer.Option(
        metavar="TEXT", help="Take this as the goal, in the scope at GOAL (the end of a bare FILE)."
    ),
]


@contextmanager
def open_workspace(deps: Path | None = None, **options: object) -> Iterator[Workspace]:
    given = {"deps": deps and deps.absolute(), **options}
    with closing(Workspace(Settings.find(Path.cwd()).updated(given, "The command line"))) as workspace:
        yield workspace


def goal_names(names: list[str] | None, listing: Path | None) -> list[str]:
    if not names and listing is None:
        raise PremselError("Name a goal: FILE:NAME, FILE:LINE or FILE, or give a list with --goals.")
    lines = read_listing(listing, any_file=True).splitlines() if listing else []
    return [*(names or ()), *filter(None, map(str.strip, lines))]


def find_goals(workspace: Workspace, name: str, statement: str | None) -> list[tuple[str, Goal]]:
    goals = workspace.goals(name, statement)
    if not goals:
        complain(f"{name} has no open goal. Name a finished one as FILE:NAME.")
    return goals


def theorems(workspace: Workspace, libraries: list[str], listing: Path | None) -> list[Goal]:
    from premsel.evaluation import cases

    found = [goal for name in goal_names(libraries, listing) for goal in cases.theorems(workspace, name)]
    if not found:
        raise PremselError(f"No theorem stands in {', '.join(libraries) or listing}.")
    return found


def names(values: list[str] | None) -> list[str]:
    """Of an option that may be repeated, and may list several with commas."""
    return [name.strip() for value in values or () for name in value.split(",") if name.strip()]


def counts(text: str) -> list[int]:
    if not re.fullmatch(r" *[0-9]{1,7} *(, *[0-9]{1,7} *)*", text):
        raise PremselError(f"--premises takes numbers separated by commas, not {text!r}.")
    return list(dict.fromkeys(map(int, text.split(","))))


def write_file(path: Path, text: str, *, makes_folder: bool = False) -> None:
    try:
        if makes_folder:
            path.parent.mkdir(0o700, parents=True, exist_ok=True)
        path.write_text(text, "utf-8", "replace")
    except OSError as error:
        raise PremselError(f"Cannot write {path}: {error.strerror}.") from error


def say(*parts: str | tuple[str, str]) -> None:
    """Prints a line whose parts may each come with a colour. No part is read as markup."""
    pieces = [(part, None) if isinstance(part, str) else part for part in parts]
    line = "".join(
        typer.style(_harmless(text), fg=colour) if colour else _harmless(text) for text, colour in pieces
    )
    typer.echo(line, file=sys.stdout, color=sys.stdout.isatty())


def say_json(value: object) -> None:
    print(json.dumps(value), flush=True)


def complain(message: str) -> None:
    print(f"premsel: {_harmless(message)}", file=sys.stderr)


def complain_of_some(messages: Sequence[str]) -> None:
    for message in messages[:_COMPLAINTS_SHOWN]:
        complain(message)
    if len(messages) > _COMPLAINTS_SHOWN:
        complain(f"and {len(messages) - _COMPLAINTS_SHOWN:,} more.")


@contextmanager
def tracking() -> Iterator[Tracker]:
    """One bar, which follows whatever is reported."""
    with progress_bars() as bars:
        task = bars.add_task("", total=None)
        yield lambda what, done, total: bars.update(task, description=what, completed=done, total=total)


def progress_bars() -> Progress:
    """Bars on standard error, if that is a terminal."""
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

    return Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=sys.stdout.isatty(),
        disable=not sys.stderr.isatty(),
    )


def _harmless(text: str) -> str:
    """A file's text must not steer the terminal."""
    return "".join(char if char.isprintable() or char == "\n" else " " for char in printable(text))
