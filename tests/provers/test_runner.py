import os
import sys
import threading
from contextlib import closing
from dataclasses import replace
from random import Random

import psutil
import pytest

from premsel.budget import Budget
from premsel.logic.problem import Axiom, Formula, Problem
from premsel.logic.terms import BOOL, INDIVIDUAL, Symbol, Variable, apply, for_all
from premsel.provers.known import PROVERS, VAMPIRE, E
from premsel.provers.prover import Answer, Verdict
from premsel.provers.runner import Runner
from premsel.provers.strategies import Strategy, space_of
from tests.support import SAMPLES, eventually, is_gone, require, running_provers


def problem(sort=INDIVIDUAL):
    p, q, r = (Symbol(name, (sort,), BOOL) for name in ("p') |", "é", "r"))
    x, zero = Variable("x", sort), apply(Symbol("0", (), sort))
    axioms = [apply(p, zero), apply(r, zero), for_all([x], apply("=>", apply(p, x), apply(q, x)))]
    return Problem(tuple(Axiom(Formula(axiom)) for axiom in axioms), Formula(apply(q, zero)))


def mock(code):
    return replace(E, program=sys.executable, arguments=("-c", code))


@pytest.fixture
def runner():
    with closing(Runner()) as opened:
        yield opened


@pytest.mark.parametrize("name", ["cvc5", "z3", "e", "spass"])
def test_each_prover_names_the_axioms_that_it_used(runner, name):
    prover = PROVERS[name]
    require(prover.is_installed(), name)
    for posed in filter(prover.accepts, [problem(), problem("a sort")]):
        assert runner.run(prover, prover.plain_options, posed, Budget(20))[:2] == (Verdict.THEOREM, {0, 2})
        unprovable = runner.run(prover, prover.plain_options, posed.keeping([0, 1]), Budget(20))
        assert unprovable.verdict in (Verdict.SATISFIABLE, Verdict.GAVE_UP)


def test_vampires_recorded_output():
    """Vampire 5.1.0 printed this for `problem()`."""
    assert VAMPIRE.read((SAMPLES / "vampire.txt").read_text(), 3)[:2] == (Verdict.THEOREM, {0, 2})
    assert VAMPIRE.read("User error: no such option", 3).verdict is Verdict.ERROR


@pytest.mark.parametrize("name", ["cvc5", "z3", "e", "spass"])
def test_each_prover_takes_every_choice_in_its_space(runner, name):
    require(PROVERS[name].is_installed(), name)
    space, strategy, chance = space_of(name), Strategy.of(name, []), Random(0)
    strategies = [
        Strategy.of(name, [choice]) for choices in (space.whole, *space.parameters) for choice in choices
    ]
    strategies += [strategy := space.neighbour(strategy, chance) for _ in range(80 if space.weights else 0)]
    for strategy in strategies:
        assert all(map(space.allows, strategy.options))
        answer = runner.run(PROVERS[name], strategy.arguments, problem(), Budget(20))
        assert answer.verdict in (Verdict.THEOREM, Verdict.GAVE_UP), (strategy, answer.output)


def test_a_limit_on_cpu_time_lets_a_prover_wait_but_not_spin(runner):
    waiting = mock("import time; time.sleep(1.2); print('# SZS status GaveUp')")
    assert runner.run_text(waiting, (), "", 0, Budget(60), 1).verdict is Verdict.GAVE_UP
    assert runner.run_text(mock("while True: pass"), (), "", 0, Budget(60), 0.3) == Answer(
        Verdict.TIMEOUT, seconds=0.3
    )


@pytest.mark.parametrize(
    "code",
    ["print('nonsense')", "while True: print('x' * 10000)", "import os; os.abort()", "bytearray(3 << 30)"],
)
def test_nonsense_floods_crashes_and_greed_are_errors(runner, code):
    assert runner.run(mock(code), (), problem(), Budget(30)).verdict is Verdict.ERROR


@pytest.mark.parametrize("ending", ["timeout", "cancel", "killed warden"])
def test_a_hanging_prover_and_its_children_are_killed(runner, ending):
    budget, answers = Budget(3 if ending == "timeout" else 60), []
    hanging = mock("import os, time; os.fork(); time.sleep(100)")
    thread = threading.Thread(target=lambda: answers.append(runner.run(hanging, (), problem(), budget)))
    thread.start()
    (prover,) = eventually(
        lambda: [found for found in running_provers(os.getpid()) if "os.fork" in " ".join(found.cmdline())]
    )
    processes = [prover, *eventually(prover.children)]
    if ending == "cancel":
        budget.cancel()
    elif ending == "killed warden":
        psutil.Process(prover.ppid()).kill()
    thread.join()
    assert answers[0].verdict is (Verdict.ERROR if ending == "killed warden" else Verdict.TIMEOUT)
    eventually(lambda: all(map(is_gone, processes)), 5)
    assert runner.run(PROVERS["z3"], (), problem(), Budget(20)).verdict is Verdict.THEOREM
