import numpy as np
import pytest

from premsel.ranking.rankers import NAMES
from premsel.ranking.stack.network import Example, Network
from premsel.settings import Settings
from premsel.workspace import Workspace


def test_gradients_agree_with_finite_differences():
    chance = np.random.default_rng(0)
    example = Example(chance.normal(size=(9, 4)), np.array([0.5, 0.25] + [0] * 7), chance.random(9))
    network = Network([layer.astype(np.float64) for layer in Network.untrained(4).layers])

    def loss():
        scores = network.scores(example.signals)
        return example.used @ (np.log(np.exp(scores + example.log_weights).sum()) - scores)

    for layer, gradient in zip(network.layers, network.gradients([example]), strict=True):
        for place in [(0, 0), (2, -1), (-1, 0)]:
            before = loss()
            layer[place] += 1e-6
            assert (loss() - before) / 1e-6 == pytest.approx(gradient[place], abs=1e-4)


def test_the_default_works_with_no_known_proofs(workspace, goal_in):
    noise = "".join(f"fof(n{n}, axiom, ![X]: (r{n}(X) => r{n + 1}(f(X)))).\n" for n in range(300))
    chain = "fof(first, axiom, ![X]: (p(X) => middle(X))). fof(second, axiom, ![X]: (middle(X) => q(X))).\n"
    goal = goal_in("a.p", chain + noise + "fof(‸goal, conjecture, ![X]: (p(X) => q(X))).")
    assert {entry.premise.name for entry in workspace.suggest(goal, 2)} == {"first", "second"}


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("scope", ["", "fof(a, axiom, $true).", "fof(a, axiom, q).", "fof(a, axiom, p)."])
def test_every_ranker_copes_with_next_to_nothing(folder, goal_in, name, scope, recwarn):
    suggestions = Workspace(Settings(folder, ranker=name)).suggest(
        goal_in("a.p", scope + "fof(‸goal, conjecture, p).")
    )
    assert [entry.premise.name for entry in suggestions] in ([], ["a"])
    assert suggestions or "p" not in scope
    assert not recwarn.list
