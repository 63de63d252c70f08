"""The checker's side of one attempt: the captured subgoals, and private forks to try tactics in."""

import json
import uuid
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from premsel.budget import Budget, OutOfTime
from premsel.errors import PremselError
from premsel.hol_light.checker.connection import Connection, Died
from premsel.hol_light.checker.site import FINISHED, Site
from premsel.hol_light.terms import Term, Type, Var, imported

_GRACE_SECONDS = 0.3
_FORK_SECONDS = 1.5
"""A fork collects no garbage, so an old one would fail tactics for want of memory."""
_MOST_SUBGOALS = 64


class Captured(NamedTuple):
    assumptions: list[Term]
    conclusion: Term
    text: str


class Outcome(NamedTuple):
    seconds: float | None
    """How long the tactic took, if it closed the subgoals."""
    timed_out: bool = False


class Bench:
    def __init__(self, toplevel: Connection, socket: Path, site: Site) -> None:
        """`toplevel` is a fork of the state at the goal. It stays as it is, and is forked in turn."""
        self._site = site
        self._at_goal, self._with_subgoals = (
            socket.with_name(f"{uuid.uuid4().hex[:16]}.try") for _ in range(2)
        )
        self._owners = [toplevel]
        self._axioms = ""
        self.script_runs_through = False
        self.script_seconds = 0.0
        toplevel.run("Premsel_bridge.become_attempt();;", Budget())
        toplevel.share(self._at_goal, Budget())

    def fork(self) -> Connection:
        return Connection.to(self._at_goal)

    def capture(self, budget: Budget) -> list[Captured]:
        self._owners.append(toplevel := self.fork())
        clock = budget.within()
        reply = toplevel.run(self._site.phrase(self._site.fitted("Premsel.capture")), budget, budget.left)
        self.script_seconds = clock.spent
        self.script_runs_through = reply.ok or FINISHED in reply.text
        self._axioms = toplevel.run("Premsel.say_axioms();;", budget).text
        goals = json.loads(toplevel.run("Premsel.say_captured();;", budget).text)
        if not goals:
            cause = "" if self.script_runs_through else f" HOL Light says: {reply.complaint}"
            raise PremselError(f"No subgoal reaches this place.{cause}")
        if len(goals) > _MOST_SUBGOALS:
            raise PremselError(
                f"{len(goals)} subgoals reach this hole, more than the limit of {_MOST_SUBGOALS}."
            )
        toplevel.share(self._with_subgoals, budget)
        return list(map(_captured, goals))

    @contextmanager
    def trials(self) -> Iterator["Trials"]:
        with closing(Trials(self._with_subgoals)) as trials:
            yield trials

    def accepts(self, text: str, subgoal_count: int, budget: Budget) -> bool:
        """The final check: a fresh fork runs the user's phrase with exactly `text` in the goal's place."""
        if not self.script_runs_through:
            # The phrase fails for a reason of its own, so the closing of each subgoal is watched instead.
            text = f"(Premsel.watched (fun () -> {text}))"
        with closing(self.fork()) as toplevel, suppress(Died):
            reply = toplevel.run(self._site.phrase(text), budget, budget.left)
            if self.script_runs_through:
                is_closed = reply.ok or FINISHED in reply.text
            else:
                is_closed = toplevel.run("Premsel.say_closed();;", budget).text == str(subgoal_count)
            return is_closed and toplevel.run("Premsel.say_axioms();;", budget).text == self._axioms
        return False

    def close(self) -> None:
        for owner in self._owners:
            owner.close()


class Trials:
    """Tries tactics in one fork, and in a new one if a tactic kills it or will not stop."""

    def __init__(self, socket: Path) -> None:
        self._socket = socket
        self._toplevel: Connection | None = None
        self._age = Budget()
        self._splits: list[str] = []

    def run(self, tactic: str, subgoals: Sequence[int], seconds: float, budget: Budget) -> Outcome:
        seconds, numbers = min(seconds, budget.left), "; ".join(map(str, subgoals))
        answer = self.ask(f"Premsel.attempt {seconds:f} [{numbers}] (fun () -> {tactic});;", seconds, budget)
        outcome = json.loads(answer or '"failed"')
        return Outcome(outcome) if isinstance(outcome, float) else Outcome(None, outcome == "timeout")

    def split(self, tactic: str, subgoal: int, budget: Budget) -> dict[int, Captured]:
        """What a tactic leaves, under new numbers for `run`."""
        phrase = f"Premsel.split {subgoal} ({tactic});;"
        if answer := self.ask(phrase, _GRACE_SECONDS, budget):
            self._splits.append(phrase)
        first, goals = json.loads(answer or "[0, []]")
        return dict(enumerate(map(_captured, goals), first))

    def ask(self, phrase: str, seconds: float, budget: Budget) -> str | None:
        if self._age.spent > _FORK_SECONDS:
            self.close()
        try:
            if self._toplevel is None:
                self._toplevel, self._age = Connection.to(self._socket), Budget()
                for split in self._splits:
                    self._toplevel.run(split, budget)
            reply = self._toplevel.run(phrase, budget.within(seconds + _GRACE_SECONDS))
        except (Died, OutOfTime):
            self.close()
            if budget.over:
                raise OutOfTime from None
            return None
        return reply.text if reply.ok else None

    def close(self) -> None:
        if self._toplevel:
            self._toplevel.close()
        self._toplevel = None


def _captured(formulas: list[tuple[object, str]]) -> Captured:
    free: dict[tuple[str, Type], Var] = {}
    *assumptions, conclusion = (imported(export, free) for export, _ in formulas)
    *assumed, shown = (" ".join(text.split()) for _, text in formulas)
    return Captured(assumptions, conclusion, "\n".join([*assumed, f"?- {shown}"]) if assumed else shown)
