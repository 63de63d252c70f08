"""However a library came to be as it is, it ranks as a fresh one does."""

import random

import numpy as np
import pytest

from premsel.ranking.features import unpack
from premsel.ranking.query import Query, best
from premsel.ranking.rankers import RANKERS
from premsel.settings import Settings
from premsel.workspace import Workspace


def random_fact(chance, number):
    def atom():
        return f"p{chance.randrange(8)}(f{chance.randrange(12)}(c{chance.randrange(40)}))"

    parents = ", ".join(f"t{chance.randrange(150)}" for _ in range(chance.randrange(4)))
    return f"fof(t{number}, lemma, {atom()} => {atom()}, inference(x, [], [{parents}]))."


def rankings(workspace, folder, name):
    (_, goal), *_ = workspace.goals(f"{folder / 'main.p'}:{name}")
    scope = workspace.library.scope(goal.document, goal.phrase)
    found = {}
    for ranker_name, ranker in RANKERS.items():
        scores = ranker(Query(scope.corpus, unpack(goal.claim.features)))
        top = best(scores, 30, scope.corpus.visible & np.isfinite(scores))
        found[ranker_name] = [
            (scope.premise(position).name, pytest.approx(scores[position], rel=1e-3, abs=1e-5))
            for position in top
        ]
    return found


@pytest.mark.parametrize("seed", range(4))
def test_random_edits_rank_as_a_rebuild(folder, seed, monkeypatch):
    monkeypatch.setattr("premsel.library.library._SPARE_ROWS", 50)
    chance, texts = random.Random(seed), {}
    facts = [random_fact(chance, number) for number in range(100)]
    edited = Workspace(Settings(folder), texts.get)
    for _ in range(12):
        for _ in range(chance.choice([1, 1, 5, 90])):
            place = chance.randrange(len(facts))
            facts[place : place + chance.randrange(2)] = [random_fact(chance, chance.randrange(150))] * (
                chance.random() < 0.7
            )
        texts[folder / "main.p"] = "\n".join([*facts, "fof(goal, conjecture, p1(f1(c1)) => p2(f2(c2)))."])
        assert rankings(edited, folder, "goal") == rankings(
            Workspace(Settings(folder), dict(texts).get), folder, "goal"
        )


def test_nothing_at_or_after_a_goal_changes_its_ranking(folder):
    chance = random.Random(0)
    before = [random_fact(chance, number) for number in range(120)]

    def ranked(own_proof, later):
        text = "\n".join([*before, f"fof(goal, theorem, p1(f1(c1)){own_proof}).", *later])
        workspace = Workspace(Settings(folder), {folder / "main.p": text}.get)
        workspace.scope_at_end(workspace.document(folder / "main.p"))
        return rankings(workspace, folder, "goal")

    later = [random_fact(chance, number) for number in range(120, 400)]
    assert ranked("", []) == ranked(", inference(x, [], [t1, t2, t3])", later)


def test_a_scope_is_a_snapshot(workspace, folder):
    ((_, goal),) = workspace.goals("powerset.p")
    scope = workspace.library.scope(goal.document, goal.phrase)
    query = Query(scope.corpus, unpack(goal.claim.features))
    expected = RANKERS["knn"](query)
    (folder / "sets.ax").write_text("\n".join(random_fact(random.Random(n), n) for n in range(300)))
    assert "power_def" not in [entry.premise.name for entry in workspace.suggest(goal)]
    assert np.array_equal(RANKERS["knn"](Query(scope.corpus, query.features)), expected)
    assert scope.lookup("power_def").line == 9
