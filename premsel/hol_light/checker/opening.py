"""Loads the checker up to a goal, and gives an attempt its bench there."""

from contextlib import ExitStack, closing

from premsel.errors import PremselError
from premsel.hol_light.checker.bench import Bench
from premsel.hol_light.checker.connection import Connection, Died
from premsel.hol_light.checker.loader import failures_in, state_at
from premsel.hol_light.checker.plan import Plan
from premsel.hol_light.checker.site import Site
from premsel.hol_light.checker.statements import describe_scope
from premsel.hol_light.checker.states import States
from premsel.hol_light.layout import HolLayout
from premsel.library.attempt import Failures, Loading
from premsel.library.document import Goal
from premsel.library.scope import Scope
from premsel.settings import Settings


def open_bench(
    goal: Goal, scope: Scope, loading: Loading, settings: Settings
) -> tuple[Site, Bench, Failures]:
    layout = scope.layout
    assert isinstance(layout, HolLayout)
    if layout.installation is None:
        raise PremselError(layout.diagnostics[0][1].message)
    site, plan, states = Site(goal), Plan(layout), States(in_background=settings.in_background)
    for _ in range(3):
        try:
            state = state_at(plan, states, loading, settings)
        except OSError as error:
            raise PremselError(f"Cannot use {states.folder} for the checker: {error.strerror}.") from error
        socket, failures = states.socket(state.key), failures_in(plan, state)
        loading.failed(failures)
        try:
            with ExitStack() as cleanup:
                bench = Bench(cleanup.enter_context(closing(Connection.to(socket))), socket, site)
                with closing(bench.fork()) as toplevel:
                    describe_scope(toplevel, scope, failures, loading)
                cleanup.pop_all()
            return site, bench, failures
        except Died:
            states.stop(state)
    raise PremselError("HOL Light keeps stopping. Is the machine out of memory?")
