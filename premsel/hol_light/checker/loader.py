"""Brings a state to a goal: from the nearest state that exists, leaving new ones on the way."""

from __future__ import annotations

import math
import os
import re
import socket
import subprocess
import tempfile
import threading
import time
import uuid
from contextlib import closing
from pathlib import Path

from premsel.budget import Budget
from premsel.errors import PremselError
from premsel.hol_light.checker.connection import Connection, Died, Reply
from premsel.hol_light.checker.plan import BRIDGE, Plan, Step
from premsel.hol_light.checker.states import State, States, changed_at
from premsel.hol_light.installation import INSTALL, Installation
from premsel.library.document import Document
from premsel.library.format import Failures, Loading
from premsel.library.text import write_atomically
from premsel.process import pass_on_priority
from premsel.settings import Settings

_STEPS_BEFORE_GOAL = (0, 4, 32)
"""Where states are left, so that an edit near the goal reloads little."""
_SECONDS_BETWEEN_FILES = 4.0
_SECONDS_PER_STEP = 120.0
_LOADS_FILES = re.compile(r"needs|load|use")


class _Crash(Exception):
    def __init__(self, step: int) -> None:
        self.step = step


def state_at(plan: Plan, states: States, loading: Loading, settings: Settings) -> State:
    """The state after all of `plan`. Steps that fail are passed over."""
    states.renew(settings.checker_idle)
    state = _nearest(plan, states)
    if state is None or state.count < len(plan.steps):
        loading.progress("HOL Light", 0)
        with states.loading(loading.budget):
            state = _load_despite_crashes(plan, states, loading, settings)
    states.touch(state)
    return state


def failures_in(plan: Plan, state: State) -> Failures:
    failures: dict[Document, dict[int, str]] = {step.document: {} for step in plan.steps if step.ends_file}
    failures.update((step.document, {}) for step in plan.steps[-1:])
    for number, part, message in state.failures:
        step = (plan.steps[number].parts or [plan.steps[number]])[part]
        failures.setdefault(step.document, {})[step.phrase or 0] = f"HOL Light could not run this. {message}"
    return failures


def _nearest(plan: Plan, states: States) -> State | None:
    living = states.living()
    keys = plan.keys({state.count for state in living})
    usable = [state for state in living if keys.get(state.count) == state.key]
    return max(usable, key=lambda state: state.count, default=None)


def _load_despite_crashes(plan: Plan, states: States, loading: Loading, settings: Settings) -> State:
    """A step that kills the process twice is to blame, and is left out from then on."""
    crashes: list[int] = []
    while len(crashes) < 8:
        fatal = {step for step in crashes if crashes.count(step) > 1}
        try:
            return _Load(plan, states, loading, settings).run(fatal)
        except _Crash as crash:
            crashes.append(crash.step)
    raise PremselError(f"HOL Light keeps stopping while it loads {_label(plan.steps[crashes[-1]])}.")


class _Load:
    def __init__(self, plan: Plan, states: States, loading: Loading, settings: Settings) -> None:
        self._plan, self._states, self._loading, self._settings = plan, states, loading, settings
        self._last = _nearest(plan, states)
        self._failures = list(self._last.failures) if self._last else []
        self._clock = Budget()

    def run(self, fatal: set[int]) -> State:
        steps, budget = self._plan.steps, self._loading.budget
        first = number = self._last.count if self._last else 0
        try:
            with closing(self._start()) as toplevel:
                reported = ""
                for number in range(first, len(steps)):
                    step = steps[number]
                    share = (number - first) / (len(steps) - first)
                    if (report := f"{step.document.path.name} {share:.2f}") != reported:
                        reported = report
                        self._loading.progress(step.document.path.name, share)
                    if number in fatal:
                        self._failures.append((number, 0, "It ends the toplevel."))
                    elif not (reply := _run(toplevel, step, budget)).ok:
                        self._failed(toplevel, number, reply.complaint)
                    if self._is_worth_keeping(number + 1):
                        self._keep(toplevel, number + 1)
        except Died:
            if self._last and not self._last.process():
                self._states.stop(self._last)
            raise _Crash(min(number, len(steps) - 1)) from None
        assert self._last
        return self._last

    def _start(self) -> Connection:
        if self._last is None:
            return _boot(self._plan.installation, self._states.folder / "empty", self._loading.budget)
        try:
            return Connection.to(self._states.socket(self._last.key))
        except Died:
            self._states.stop(self._last)
            raise

    def _failed(self, toplevel: Connection, number: int, complaint: str) -> None:
        step = self._plan.steps[number]
        if number < self._plan.setup_size:
            raise PremselError(
                f"HOL Light does not load ({_label(step)}): {complaint} To repair it: {INSTALL}"
            )
        broken = self._broken_parts(toplevel, step) if step.parts else {}
        rest = [part for place, part in enumerate(step.parts) if place not in broken]
        if broken and _run(toplevel, Step.module(rest), self._loading.budget).ok:
            self._failures += [(number, place, message) for place, message in broken.items()]
        else:
            self._failures.append((number, 0, complaint))

    def _broken_parts(self, toplevel: Connection, module: Step) -> dict[int, str]:
        """A module fails as a whole, so its phrases are tried one by one in a fork that is thrown away."""
        socket = self._states.socket(uuid.uuid4().hex[:16])
        self._states.renew(self._settings.checker_idle)
        toplevel.keep(socket, Budget())
        try:
            with closing(Connection.to(socket)) as fork:
                replies = [_run(fork, part, self._loading.budget) for part in module.parts[1:-1]]
        finally:
            socket.unlink(missing_ok=True)
        return {place: reply.complaint for place, reply in enumerate(replies, 1) if not reply.ok}

    def _is_worth_keeping(self, count: int) -> bool:
        plan = self._plan
        if count == plan.core_size or count == len(plan.steps):
            return True
        if plan.core_size == 0 or count < plan.core_size:
            return False
        is_near_goal = len(plan.steps) - count in _STEPS_BEFORE_GOAL
        return is_near_goal or (
            plan.steps[count - 1].ends_file and self._clock.spent > _SECONDS_BETWEEN_FILES
        )

    def _keep(self, toplevel: Connection, count: int) -> None:
        states, last = self._states, self._last
        key = self._plan.keys({count})[count]
        states.renew(self._settings.checker_idle)
        states.socket(key).unlink(missing_ok=True)
        # No cancelling here: a state without its record could not be listed or stopped.
        files = {file: changed_at(file) for file in toplevel.files_used(Budget())}
        pid = toplevel.keep(states.socket(key), Budget())
        self._last = State(
            key=key,
            count=count,
            label="the core" if count == self._plan.core_size else _label(self._plan.steps[count - 1]),
            pid=pid,
            started=time.time(),
            seconds=self._clock.spent + (last.seconds if last else 0),
            ancestors=[*last.ancestors[:1], *last.ancestors[1:][-200:], last.key] if last else [],
            failures=list(self._failures),
            files=files,
        )
        states.add(self._last)
        if self._clock.spent > 0.2 or count == len(self._plan.steps):
            states.trim(self._settings.checker_memory * 1e9, self._last)
        self._clock = Budget()


def _run(toplevel: Connection, step: Step, budget: Budget) -> Reply:
    limit = math.inf if _LOADS_FILES.search(step.text) else _SECONDS_PER_STEP
    return toplevel.run(step.text, budget, limit)


def _label(step: Step) -> str:
    document = step.document
    return str(document.path) if step.phrase is None else document.place(document.starts[step.phrase])


def _boot(installation: Installation, empty: Path, budget: Budget) -> Connection:
    launcher = installation.launcher()
    command = [str(launcher), *([] if launcher.suffix == ".sh" else ["-init", "../bridge.ml"])]
    variables = {
        "HOLLIGHT_DIR": str(installation.folder),
        "HOL_ML_PATH": "../bridge.ml",
        "LINE_EDITOR": "env",
    }
    ours, theirs = socket.socketpair()
    toplevel = Connection(ours)
    # HOL Light looks for its own files in the current folder first, so it starts in an empty one.
    empty.mkdir(exist_ok=True)
    # hol.sh does not quote the path that it is given, so it gets a relative one.
    write_atomically(empty.parent / "bridge.ml", BRIDGE.read_bytes())
    with tempfile.TemporaryFile() as log:
        try:
            with theirs:
                process = subprocess.Popen(
                    command,
                    cwd=empty,
                    env=os.environ | variables,
                    stdin=theirs.fileno(),
                    stdout=log,
                    stderr=log,
                    start_new_session=True,
                )
            pass_on_priority(process.pid)
            threading.Thread(target=process.wait, daemon=True).start()
            toplevel.receive(budget)
        except (Died, OSError) as error:
            toplevel.close()
            log.seek(0)
            said = " ".join(log.read().decode(errors="replace").split())[-300:] or str(error)
            raise PremselError(
                f"HOL Light did not start ({launcher}): {said} To repair it: {INSTALL}"
            ) from None
    return toplevel
