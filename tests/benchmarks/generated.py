"""A library of any size: copies of Multivariate, each with names and constants of its own.

HOL Light could not load it, so beside it stand as many TPTP axioms, with goals that are trivial to prove.
"""

import random
import re

from premsel.settings import Settings
from premsel.workspace import Workspace
from tests.support import hol_light

GOAL = "let GOAL = prove(`!x:real^N e. open_0(ball_0(x,e))`, CHEAT_TAC);;\n"


def generate(folder, size):
    """Returns the statements of some theorems, and the longest file."""
    workspace = Workspace(Settings(folder))
    layout = workspace.scope_at_end(workspace.document(hol_light().folder / "Multivariate/make.ml")).layout
    core = {stretch.document for stretch in layout.stretches[: layout.core_stretches]}
    documents = [
        stretch.document for stretch in layout.stretches if stretch.ends_file and stretch.document not in core
    ]
    names = {fact.name for document in documents for fact in document.facts if len(fact.name) > 3}
    count, files = sum(len(document.facts) for document in core), {}
    while count < size:
        copy = len(files) // len(documents)
        document = documents[len(files) % len(documents)]
        text = re.sub(
            r"[\w']+",
            lambda word, copy=copy: f"{word[0]}_{copy}" if word[0] in names else word[0],
            document.text,
        )
        files[f"library/{document.path.stem}_{copy}.ml"] = re.sub(r"(?m)^needs .*", "", text)
        count += len(document.facts)
    (folder / "library").mkdir()
    for name, text in files.items():
        (folder / name).write_text(text)
    (folder / "all.ml").write_text("".join(f'needs "{name}";;\n' for name in files))
    (folder / "main.ml").write_text(f'needs "all.ml";;\n(* here *)\n{GOAL}')
    chance, symbols = random.Random(0), range(size // 10)
    atoms = (f"p{chance.choice(symbols)}(f{chance.choice(symbols)}(X))" for _ in range(3 * size))
    axioms = "".join(
        f"fof(a{n}, axiom, ![X]: (({next(atoms)} & {next(atoms)}) => {next(atoms)})).\n" for n in range(size)
    )
    (folder.parent / "axioms.ax").write_text(axioms)
    goals = "".join(f"fof(own{n}, axiom, q{n}(c)). fof(goal{n}, lemma, ?[X]: q{n}(X)).\n" for n in range(8))
    (folder.parent / "goals.p").write_text(f"include('axioms.ax').\n{goals}")
    statements = re.findall(r"^let \w+ = prove\n \((`[^`]*`)", "".join(list(files.values())[-12:]), re.M)
    return chance.sample(statements, 100), max(files.values(), key=len)
