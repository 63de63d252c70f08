"""Our rankers beside CoqHammer's `predict` (Debian's libcoq-hammer), on the same features and goals.

Both sides choose the best 128. The time that `predict` takes to read its input is left out.
"""

import argparse
import subprocess
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from premsel.evaluation.cases import cases
from premsel.library.goals import find_file
from premsel.ranking.features import unpack
from premsel.ranking.query import Query, best
from premsel.ranking.rankers import ranker_named
from premsel.settings import Settings
from premsel.workspace import Workspace


def mptp_in_order(mptp, folder):
    """The benchmark as one file, in the order that `predict` needs."""
    lines = (line for file in (mptp / "chainy_incl/incl").iterdir() for line in file.read_text().splitlines())
    formulas = {line[4 : line.index(",")]: line for line in lines if line.startswith("fof(")}
    problems = {line.partition(":")[0] for line in (mptp / "mizar.deps").read_text().splitlines()}
    order = (mptp / "FormulasInMMLOrder").read_text().split()
    text = "\n".join(formulas[name].replace(", axiom,", ", theorem,", name in problems) for name in order)
    (folder / "all.p").write_text(text)
    return str(folder / "all.p")


def run_predict(program, method, folder, goals):
    (folder / "goals").write_text("".join(f"f{goal}\n" for goal in goals))
    started = time.perf_counter()
    command = [program, "syms", "deps", "seq", "-p", method, "-n", "128", "-e", "goals"]
    output = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True).stdout
    seconds = time.perf_counter() - started
    return seconds, [
        [int(name[1:]) for name in line.partition(":")[2].split()] for line in output.splitlines()
    ]


def compare(program, workspace, name, every, folder):
    scope = workspace.scope_at_end(workspace.document(find_file(workspace.library, name)))
    users, premises = scope.corpus.uses(np.arange(len(scope)))
    facts = [(at, unpack(scope.premise(at).fact.features)) for at in np.flatnonzero(scope.corpus.sizes)]
    used_by = {at: [] for at, _ in facts}
    for user, premise in zip(users, premises, strict=True):
        used_by[user].append(f"f{premise}")
    (folder / "seq").write_text("".join(f"f{at}\n" for at, _ in facts))
    (folder / "deps").write_text("".join(f"f{at}:{' '.join(used)}\n" for at, used in used_by.items() if used))
    quoted = ((at, ", ".join(f'"{feature}"' for feature in features)) for at, features in facts)
    (folder / "syms").write_text("".join(f"f{at}:{text}\n" for at, text in quoted))

    goals, truths, seconds, found = [], [], {"knn": 0, "nbayes": 0, "default": 0}, {}
    for case in list(cases(workspace, name))[::every]:
        query, used = case.posed()
        if len(used):
            goals.append(len(query.corpus))
            truths.append(used)
            for method in seconds:
                fresh, started = replace(query.corpus), time.perf_counter()
                top = best(ranker_named(method)(Query(fresh, query.features)), 128, fresh.visible)
                seconds[method] += time.perf_counter() - started
                found.setdefault(method, []).append(top)

    def report(label, total, rankings):
        recall = np.mean([np.isin(used, top).mean() for used, top in zip(truths, rankings, strict=True)])
        print(
            f"  {label:16} {1000 * total / len(goals):8.3f} ms a ranking   recall@128 {recall:.3f}",
            flush=True,
        )

    print(f"{Path(name).name}: {len(goals)} goals")
    for method in seconds:
        report(f"premsel {method}", seconds[method], found[method])
        if method != "default":
            total, rankings = run_predict(program, method, folder, goals)
            report(f"predict {method}", total - run_predict(program, method, folder, goals[:1])[0], rankings)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("predict", type=Path)
    parser.add_argument("mptp", type=Path, help="the unpacked MPTP2078")
    parser.add_argument("--every", type=int, default=32, help="take every Nth HOL Light theorem")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder, mptp = Path(name).resolve(), arguments.mptp.resolve()
        compare(
            arguments.predict,
            Workspace(Settings(folder, mptp / "mizar.deps")),
            mptp_in_order(mptp, folder),
            1,
            folder,
        )
        compare(
            arguments.predict, Workspace(Settings(folder)), "Multivariate/make.ml", arguments.every, folder
        )


if __name__ == "__main__":
    main()
