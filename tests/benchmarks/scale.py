"""Times the LSP server, the command line and the MCP server on a generated library of some size.

The library is copies of Multivariate, each with names and constants of its own. HOL Light could not load
it, so the overhead of Try ATP is timed on as many generated TPTP axioms.
"""

import argparse
import asyncio
import os
import random
import re
import resource
import tempfile
import time
from pathlib import Path

import psutil
from mcp import Client, StdioServerParameters

from premsel.settings import Settings
from premsel.workspace import Workspace
from tests.benchmarks.editor import hovers, report, timed
from tests.server.editor import editor_on
from tests.support import SCRIPTS, hol_light, json_lines, premsel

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


def say(what, value):
    print(f"{what:42} {value}", flush=True)


async def in_the_editor(folder, statements, longest):
    for state in ("cold", "warm"):
        started = time.perf_counter()
        async with editor_on(folder) as editor:
            editor.open("main.ml")
            assert await editor.premises("main.ml", "GOAL")
            say(f"LSP: first hover, {state}", f"{time.perf_counter() - started:.2f} s")
            if state == "warm":
                await while_running(editor, statements, longest)


async def while_running(editor, statements, longest):
    lemmas = "".join(f"let Q{n} = prove({text}, CHEAT_TAC);;\n" for n, text in enumerate(statements))
    editor.open("goals.ml", f'needs "all.ml";;\n{lemmas}')
    report("LSP: hover", await hovers(editor, "goals.ml", [f"Q{n} =" for n in range(len(statements))]))
    edits = []
    for number in range(20):
        editor.type(
            "main.ml",
            "(* here *)",
            f"let NEW{number} = prove(`open_0(ball_0(x,&{number}))`, ALL_TAC);;\n(* here *)",
        )
        edits += await hovers(editor, "main.ml", ["GOAL ="])
    report("LSP: an edit, then a hover", edits)
    lines = (longest * 3).splitlines(keepends=True)[:36_000]
    editor.open(
        "long.ml",
        f'needs "all.ml";;\n{"".join(lines).rpartition(";;")[0]};;\nlet TYPED = prove(`x`, ALL_TAC);;\n{GOAL}',
    )
    await editor.hover("long.ml", "GOAL =")
    typing = []
    for key in " + norm(x - y) <= norm x + norm y /\\ open_0(ball_0(x,e))":
        editor.type("long.ml", "`, ALL_TAC);;\nlet GOAL", f"{key}`, ALL_TAC);;\nlet GOAL")
        typing += await hovers(editor, "long.ml", ["GOAL ="])
        await asyncio.sleep(max(0, 0.1 - typing[-1]))
    report("LSP: hover while typing in 36,000 lines", typing)
    say("LSP: memory", f"{psutil.Process(editor.pid).memory_info().rss / 1e6:.0f} MB")


async def over_mcp(folder):
    parameters = StdioServerParameters(command=str(SCRIPTS / "premsel-mcp"), cwd=folder, env=dict(os.environ))
    async with Client(parameters) as client:
        times = [await timed(client.call_tool("suggest_premises", {"goal": "main.ml"})) for _ in range(21)]
        say("MCP: first suggestion, warm", f"{times[0]:.2f} s")
        report("MCP: suggestion", times[1:])
        goals = [{"goal": f"../goals.p:goal{n}"} for n in range(8)]
        report("MCP: a trivial proof", [await timed(client.call_tool("prove", goal)) for goal in goals][1:])


def from_the_shell(folder):
    started = time.perf_counter()
    assert premsel("suggest", "main.ml", cwd=folder).stdout
    say("CLI: suggest, warm", f"{time.perf_counter() - started:.2f} s")
    results = json_lines(premsel("prove", "../goals.p", "--json", cwd=folder))
    assert all(result["proof"] for result in results)
    report("CLI: a trivial proof", [result["seconds"] for result in results[1:]])
    say(
        "The most memory of any process",
        f"{resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1e3:.0f} MB",
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("facts", type=int)
    with tempfile.TemporaryDirectory() as scratch:
        project = Path(scratch).resolve() / "project"
        project.mkdir()
        os.environ["PREMSEL_HOME"] = f"{scratch}/generator"
        generated = generate(project, parser.parse_args().facts)
        os.environ["PREMSEL_HOME"] = f"{scratch}/home"
        asyncio.run(in_the_editor(project, *generated))
        from_the_shell(project)
        asyncio.run(over_mcp(project))
