"""The checker's side of one attempt: capturing the subgoals, and the final check."""

import json
import uuid
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from premsel.budget import Budget
from premsel.errors import PremselError
from premsel.hol_light.checker.connection import Connection, Died
from premsel.hol_light.checker.site import FINISHED, Site
from premsel.hol_light.checker.trials import MOST_SUBGOALS, Captured, Lineage, Trials


class Bench:
    def __init__(self, toplevel: Connection, socket: Path, site: Site) -> None:
        """`toplevel` is a fork of the state at the goal. It stays as it is, and is forked in turn."""
        self._site = site
        self._at_goal, self._with_subgoals = (
            socket.with_name(f"{uuid.uuid4().hex[:16]}.try") for _ in range(2)
        )
        self._owners = [toplevel]
        self._axioms, self._lineage = "", Lineage()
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
        if len(goals) > MOST_SUBGOALS:
            raise PremselError(
                f"{len(goals)} subgoals reach this hole, more than the limit of {MOST_SUBGOALS}."
            )
        for phrase in self._site.local_phrases():
            toplevel.run(phrase, budget, budget.left)
        toplevel.share(self._with_subgoals, budget)
        return list(map(Captured.imported, goals))

    @contextmanager
    def trials(self) -> Iterator[Trials]:
        with closing(Trials(self._with_subgoals, self._lineage)) as trials:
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
        # A fork removes its own socket, unless it was killed.
        for socket in (self._at_goal, self._with_subgoals):
            socket.unlink(missing_ok=True)
