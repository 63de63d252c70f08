"""`premsel suggest`."""

import shutil
import sys
from typing import Annotated

import typer

from premsel.cli import common
from premsel.cli.common import say
from premsel.errors import PremselError
from premsel.library.suggestions import Suggestion


def suggest(
    goals: common.GoalNames = None,
    listing: common.GoalList = None,
    count: Annotated[int | None, typer.Option("-n", min=1, help="How many premises. [default: 16]")] = None,
    ranker: common.RankerName = None,
    deps: common.Deps = None,
    training: common.Training = None,
    statement: common.Statement = None,
    json: common.Json = False,
) -> None:
    """List the facts most likely to help prove each goal. Nothing is executed."""
    status, warned = 0, set[str]()
    with common.open_workspace(deps, ranker=ranker, training=training, suggestions=count) as workspace:
        for name in common.goal_names(goals, listing):
            try:
                for label, goal in common.find_goals(workspace, name, statement):
                    scope = workspace.scope(goal)
                    for gap in scope.layout.gaps():
                        if gap not in warned:
                            warned.add(gap)
                            common.complain(gap)
                    (_print_json if json else _print_table)(label, workspace.suggest(goal, scope=scope))
            except PremselError as error:
                status = common.BAD_INPUT
                common.complain(str(error))
                if json:
                    common.say_json({"goal": name, "premises": [], "message": str(error)})
    raise typer.Exit(status)


def _print_json(label: str, suggestions: list[Suggestion]) -> None:
    common.say_json({"goal": label, "premises": [suggestion.summary() for suggestion in suggestions]})


def _print_table(label: str, suggestions: list[Suggestion]) -> None:
    say((label, "cyan"))
    if not suggestions:
        say("  No fact in scope has anything in common with it.")
    width = max((len(suggestion.premise.name) for suggestion in suggestions), default=0)
    room = max(shutil.get_terminal_size().columns - width - 10, 30) if sys.stdout.isatty() else sys.maxsize
    for rank, suggestion in enumerate(suggestions, 1):
        text = f"[{suggestion.mark}] {suggestion.statement}" if suggestion.mark else suggestion.statement
        shown = text if len(text) <= room else text[: room - 1] + "…"
        say(f"{rank:4}  ", (suggestion.premise.name.ljust(width), "green"), "  ", shown)
