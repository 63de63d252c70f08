"""Compares, file by file, the facts that reading finds with the theorems that HOL Light has bound.

HOL Light's list comes from the toplevel's own environment, after it has loaded the file that is named.
"""

import argparse
import sys
from collections import Counter
from contextlib import closing
from pathlib import Path

from premsel.budget import Budget
from premsel.hol_light.checker.connection import Connection
from premsel.hol_light.checker.loader import failures_in, state_at
from premsel.hol_light.checker.plan import Plan
from premsel.hol_light.checker.states import States
from premsel.library.facts import Trait
from premsel.library.format import Loading
from premsel.library.goals import find_file
from premsel.settings import Settings
from premsel.workspace import Workspace

LISTING = """let rec premsel_list path prefix =
  let env = !Toploop.toplevel_env in
  Env.fold_values (fun name _ value () ->
    if List.mem (Format.asprintf "%a" Printtyp.type_expr (Ctype.expand_head env value.Types.val_type)) ["thm"; "Hol.thm"]
    then Premsel.say (prefix ^ name ^ "\\n")) path env ();;
Printtyp.wrap_printing_env ~error:false !Toploop.toplevel_env (fun () -> premsel_list None "");;
"""


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file")
    settings = Settings.find(Path.cwd())
    workspace = Workspace(settings)
    scope = workspace.scope_at_end(workspace.document(find_file(workspace.library, parser.parse_args().file)))
    plan, states = Plan(scope.layout), States()
    state = state_at(plan, states, Loading(), settings)
    failures = failures_in(plan, state)
    premises = list(map(scope.premise, scope.bound_positions()))
    modules = {premise.name.rpartition(".")[0] for premise in premises} - {""}
    with closing(Connection.to(states.socket(state.key))) as toplevel:
        reply = toplevel.run(LISTING, Budget())
        assert reply.ok, reply.text
        theorems = set(reply.text.split()) - {"it"}
        for module in modules:
            reply = toplevel.run(
                f'premsel_list (Longident.unflatten (String.split_on_char \'.\' "{module}")) "{module}.";;',
                Budget(),
            )
            theorems |= set(reply.text.split() if reply.ok else ())
    counts, wrong = Counter(), {"missed": [], "invented": []}
    for premise in premises:
        if premise.phrase not in failures.get(premise.document, ()):
            # What a checker has said before does not count for the reader.
            is_read = not premise.document.facts[premise.number].traits & Trait.OTHER_VALUE
            counts["found"] += is_read and premise.name in theorems
            if is_read != (premise.name in theorems):
                wrong["invented" if is_read else "missed"].append(
                    f"{premise.document.path.name}:{premise.name}"
                )
    wrong["missed"] += sorted(name for name in theorems if not scope.binds(name))
    for kind, names in wrong.items():
        print(kind, len(names), *names, file=sys.stderr)
    print(
        f"{counts['found']} of {counts['found'] + len(wrong['missed'])} found, {len(wrong['invented'])} invented."
    )


if __name__ == "__main__":
    main()
