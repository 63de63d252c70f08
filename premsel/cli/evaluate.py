"""`premsel eval`."""

from typing import Annotated

import typer

from premsel.cli import common
from premsel.ranking.rankers import ranker_named

_COUNTS = (8, 16, 32, 50, 64, 128, 256, 512)


def evaluate(
    goals: Annotated[
        list[str] | None, typer.Argument(metavar="LIBRARY...", help="A folder, a file or FILE:NAME.")
    ] = None,
    listing: common.GoalList = None,
    rankers: Annotated[
        list[str] | None, typer.Option("--ranker", metavar="NAME", help="May be repeated.")
    ] = None,
    deps: common.Deps = None,
    every: Annotated[int, typer.Option(min=1, metavar="N", help="Take only every Nth goal.")] = 1,
    json: Annotated[bool, typer.Option("--json", help="Print one line of JSON per ranker.")] = False,
) -> None:
    """Measure how well rankers find the premises of known proofs, from what precedes each goal."""
    from premsel.evaluation import run
    from premsel.evaluation.cases import cases

    with common.open_workspace(deps) as workspace, common.progress_bars() as bars:
        chosen = {name: ranker_named(name) for name in rankers or [workspace.settings.ranker]}
        found = [case for name in common.goal_names(goals, listing) for case in cases(workspace, name)]
        results = run.evaluate(bars.track(found[::every], description="Ranking"), chosen)
    if not json:
        heads = "".join(f"{f'@{count}':>7}" for count in _COUNTS)
        common.say(f"{'ranker':14}{'goals':>7}{heads}{'AUC':>8}{'100%':>8}{'ms':>8}")
    for name, measures in results.items():
        recall, count = measures.recall(_COUNTS), len(measures.ranks)
        milliseconds = 1000 * measures.seconds / count
        if json:
            by_count = dict(zip(_COUNTS, recall, strict=True))
            common.say_json(
                {
                    "ranker": name,
                    "goals": count,
                    "recall": by_count,
                    "auc": measures.auc,
                    "full_recall": measures.full_recall,
                    "milliseconds": milliseconds,
                }
            )
        else:
            cells = "".join(f"{share:7.3f}" for share in recall)
            common.say(
                f"{name:14}{count:7}{cells}{measures.auc:8.4f}{measures.full_recall:8.0f}{milliseconds:8.2f}"
            )
