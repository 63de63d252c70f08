"""`premsel learn`."""

from pathlib import Path
from typing import Annotated

import typer

from premsel.cli import common
from premsel.cli.common import say
from premsel.library.exchange import exported, read_proofs


def learn(
    libraries: common.Libraries = None,
    listing: common.GoalList = None,
    deps: common.Deps = None,
    rounds: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Passes over what is still unproved. [default: 3]")
    ] = None,
    timeout: Annotated[
        float | None,
        typer.Option(metavar="SECONDS", help="Per theorem. It doubles from round 3 on. [default: 2]"),
    ] = None,
    jobs: common.Jobs = None,
    export: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Only write out what is learned of these theorems.")
    ] = None,
    source: Annotated[
        Path | None, typer.Option("--import", metavar="FILE", help="Only take in an exported file.")
    ] = None,
) -> None:
    """Prove a library's theorems, so that rankers learn what provers need.

    For HOL Light this runs its files.
    """
    from premsel.evaluation import learning

    with common.open_workspace(deps, jobs=jobs, timeout=timeout) as workspace:
        proofs = workspace.library.proofs
        if source:
            proofs.add(*(found := read_proofs(source)))
            say(f"Proofs imported: {len(found):,}.")
            if not export:
                return
        goals = common.theorems(workspace, libraries or ([] if listing else ["."]), listing)
        if export:
            wanted = {goal.identity for goal in goals}
            found = [proof for _, proof in proofs.store.since(0) if (proof.name, proof.statement) in wanted]
            common.write_file(export, exported(found))
            say(f"Proofs exported: {len(found):,}.")
            return
        with common.tracking() as track:
            for number, tried, proved, errors in learning.learn(
                workspace, goals, rounds or learning.ROUNDS, timeout or learning.SECONDS, track
            ):
                common.complain_of_some(errors)
                say(f"Round {number}: proved {proved:,} of {tried:,}.")
        learned = len(goals) - len(learning.unlearned(workspace, goals))
        say(f"{learned:,} of {len(goals):,} theorems have a learned proof.")
