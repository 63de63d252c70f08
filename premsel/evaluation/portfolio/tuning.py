"""From training goals to a schedule: evolve strategies, run the likeliest slices, and cover the goals."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, cycle, islice, zip_longest
from random import Random

from premsel.evaluation.portfolio.cover import timed_cover
from premsel.evaluation.portfolio.evolution import Pool, Task
from premsel.evaluation.portfolio.lab import Lab, Outcome, Subject, Table
from premsel.hammer.schedule import Slice, usual_encoding
from premsel.library.document import Goal
from premsel.provers.prover import Answer, Verdict
from premsel.provers.strategies import Strategy, space_of, standard_strategies

_EVOLVED = ("cvc5", "e", "cvc5", "e", "z3")
"""The turns of the provers whose strategies evolve."""
_SEEDS_PER_PROVER = 2
_SHARE_FOR_EVOLUTION = 0.45
_LONG_SHARE = 0.5
"""Of the limit at which slices are measured, the part that a pool's members get."""
_MOST_BARREN_ROUNDS = 10


@dataclass(frozen=True)
class Plan:
    start: Sequence[Slice]
    """The schedule to improve on."""
    premise_counts: Sequence[int]
    seconds: float
    """The limit of one run."""
    cpu_seconds: float
    """For all prover runs together."""


def tune(lab: Lab, goals: Sequence[Goal], plan: Plan, say: Callable[[str], None]) -> list[Slice]:
    usable = [entry for entry in plan.start if lab.can_run(entry)]
    known = [replace(entry, seconds=plan.seconds) for entry in usable if entry.strategy]
    methods = [entry for entry in usable if entry.method]
    cuts = [Slice(count, 0, encoding=usual_encoding(usable)) for count in plan.premise_counts]
    subjects = lab.subjects(goals, [*cuts, *known, *methods])
    # Each goal stands in one premise-count class, and all classes evolve together.
    tasks = list(zip(subjects, cycle(cuts), strict=False))
    pools = _evolved(lab, tasks, known, plan, say)
    claims: Table = {}
    for entry in _interleaved(_promising(pools, tasks, plan.seconds), known):
        if lab.runs.seconds < plan.cpu_seconds or not claims:
            claims[entry] = lab.claims(subjects, entry)
            say(f"{entry.title}: {_count(claims[entry])} of {len(subjects)}")
    shortlist = [replace(entry, seconds=plan.seconds) for entry in timed_cover(claims)] if claims else []
    cover = timed_cover(lab.table(subjects, [*shortlist, *methods])) if shortlist or methods else []
    return _with_reserves(cover, plan.start, {entry.untimed for entry in claims})


def against_automatic(
    lab: Lab, goals: Sequence[Goal], slices: Sequence[Slice]
) -> Iterator[tuple[str, int, int]]:
    """For each prover that has evolved: the goals that its slices solve, and its own mode in their place."""
    standard = standard_strategies()
    evolved = {entry.prover for entry in slices if entry.strategy and entry.strategy.name not in standard}
    chosen = [entry for entry in slices if entry.prover in evolved and lab.can_run(entry)]
    subjects = lab.subjects(goals, chosen) if chosen else []
    for prover in dict.fromkeys(entry.prover for entry in chosen):
        own = [entry for entry in chosen if entry.prover == prover]
        # Running one strategy twice on one problem would waste the time, so it gets the sum instead.
        seconds = Counter[Slice]()
        for entry in own:
            seconds[replace(entry, strategy=standard[prover], seconds=0)] += round(1000 * entry.seconds)
        automatic = [replace(entry, seconds=total / 1000) for entry, total in seconds.items()]
        yield prover, _solved_by_any(lab, subjects, own), _solved_by_any(lab, subjects, automatic)


def _solved_by_any(lab: Lab, subjects: Sequence[Subject], slices: Sequence[Slice]) -> int:
    left = subjects
    for entry in slices:
        left = [
            subject
            for subject, outcome in zip(left, lab.claims(left, entry), strict=True)
            if not outcome.is_solved
        ]
    return len(subjects) - len(left)


def _evolved(
    lab: Lab, tasks: Sequence[Task], known: Sequence[Slice], plan: Plan, say: Callable[[str], None]
) -> list[Pool]:
    def is_over() -> bool:
        return lab.runs.seconds >= _SHARE_FOR_EVOLUTION * plan.cpu_seconds

    pools, chance = dict[str, Pool](), Random(0)
    turns = [name for name in _EVOLVED if any(entry.prover == name for entry in known)]
    barren = 0
    for prover in cycle(turns):
        if is_over() or barren == _MOST_BARREN_ROUNDS:
            break
        if prover not in pools:
            pools[prover] = Pool(lab, tasks, _LONG_SHARE * plan.seconds, chance)
            for seed in islice(_seeds(prover, known), _SEEDS_PER_PROVER):
                pools[prover].add(seed)
        pool = pools[prover]
        before = pool.solved_count
        if child := pool.evolve(is_over):
            own = sum(answer.verdict is Verdict.THEOREM for answer in pool.answers[child])
            say(f"{child.name} solves {own}. Together, {prover}'s went from {before} to {pool.solved_count}.")
        barren = 0 if child else barren + 1
    return list(pools.values())


def _seeds(prover: str, known: Sequence[Slice]) -> Iterator[Strategy]:
    for strategy in dict.fromkeys([*(entry.strategy for entry in known), *standard_strategies().values()]):
        if strategy and strategy.prover == prover and space_of(prover).has_neighbours(strategy):
            yield strategy


def _promising(pools: Sequence[Pool], tasks: Sequence[Task], seconds: float) -> list[Slice]:
    """Each strategy has met each class on some of the goals.

    The cover of those picks the pairs to try on all.
    """
    unmet = Outcome(Answer(Verdict.GAVE_UP), False)
    table = {
        replace(cut, strategy=strategy, seconds=seconds): [
            Outcome(answer, answer.verdict is Verdict.THEOREM) if own == cut else unmet
            for (_, own), answer in zip(tasks, answers, strict=True)
        ]
        for pool in pools
        for strategy, answers in pool.answers.items()
        for cut in dict.fromkeys(cut for _, cut in tasks)
    }
    return [replace(entry, seconds=seconds, adds=0) for entry in timed_cover(table)] if table else []


def _interleaved(evolved: Sequence[Slice], known: Sequence[Slice]) -> Iterable[Slice]:
    turns = zip_longest(known, evolved[::2], evolved[1::2])
    return dict.fromkeys(filter(None, chain.from_iterable(turns)))


def _with_reserves(cover: Sequence[Slice], start: Sequence[Slice], measured: set[Slice]) -> list[Slice]:
    """Old slices stay at the end if they were not tried, or were there for other goals than the training's.

    A method keeps its place: one that refutes goals proves none, and must still come early.
    """
    slices, chosen = list(cover), {entry.untimed for entry in cover}
    for place, entry in enumerate(start):
        if entry.untimed not in chosen and not (entry.adds and entry.untimed in measured):
            slices.insert(place if entry.method else len(slices), replace(entry, adds=0))
    return slices


def _count(outcomes: Iterable[Outcome]) -> int:
    return sum(outcome.is_solved for outcome in outcomes)
