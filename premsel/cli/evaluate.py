"""`premsel eval`."""

from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from premsel.cli import common
from premsel.errors import PremselError
from premsel.ranking.rankers import NAMES, ranker_named


def evaluate(
    goals: Annotated[
        list[str] | None, typer.Argument(metavar="LIBRARY...", help="A folder, a file or FILE:NAME.")
    ] = None,
    listing: common.GoalList = None,
    rankers: Annotated[
        list[str] | None, typer.Option("--ranker", metavar="NAME", help="May be repeated, or be `all`.")
    ] = None,
    deps: common.Deps = None,
    training: common.Training = None,
    every: Annotated[int, typer.Option(min=1, metavar="N", help="Take only every Nth goal.")] = 1,
    json: Annotated[bool, typer.Option("--json", help="Print one line of JSON per ranker.")] = False,
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write a report with curves.")
    ] = None,
) -> None:
    """Measure how well rankers find the premises of known proofs, from what precedes each goal."""
    from premsel.evaluation import report, run
    from premsel.evaluation.cases import cases

    if html and find_spec("matplotlib") is None:
        raise PremselError(
            "--html needs the `report` extra. In premsel's folder, run: pip install '.[report]'"
        )
    names = common.goal_names(goals, listing)
    with common.open_workspace(deps, training=training) as workspace, common.progress_bars() as bars:
        asked = rankers or [workspace.settings.ranker]
        chosen = {
            name: ranker_named(name) for entry in asked for name in (NAMES if entry == "all" else [entry])
        }
        found = [case for name in names for case in cases(workspace, name)]
        results = run.evaluate(bars.track(found[::every], description="Ranking"), chosen)
    if json:
        for name, measures in results.items():
            common.say_json(report.summary(name, measures))
    else:
        rows = report.table(results)
        width = max(len(row[0]) for row in rows)
        for first, *cells in rows:
            common.say(first.ljust(width), *(cell.rjust(8) for cell in cells))
    if html:
        try:
            html.write_text(report.page(", ".join(goals or [str(listing)]), results), "utf-8", "replace")
        except OSError as error:
            raise PremselError(f"Cannot write {html}: {error.strerror}.") from error
