"""Times the LSP server, the command line and the MCP server on a generated library of some size.

Each starts once with an empty cache, and once with the cache that this leaves.
"""

import argparse
import asyncio
import os
import subprocess
import tempfile
import time
from pathlib import Path

import psutil
from mcp import Client, StdioServerParameters

from tests.benchmarks.generated import GOAL, generate
from tests.benchmarks.timing import hovers, report, timed
from tests.server.editor import editor_on, full_capabilities
from tests.support import SCRIPTS, json_lines, premsel

EDITS = 40
TRIVIAL = [f"goal{number}" for number in range(8)]


def say(what, value):
    print(f"{what:42} {value}", flush=True)


def say_memory(what, process):
    say(what, f"{process.memory_info().rss / 1e6:.0f} MB")


def lemma(number):
    return f"let NEW{number} = prove(`open_0(ball_0(x,&{number}))`, ALL_TAC);;\n(* here *)"


def save_lemma(folder, number):
    main = folder / "main.ml"
    main.write_text(main.read_text().replace("(* here *)", lemma(number)))


async def in_the_editor(folder, statements, longest):
    capabilities = full_capabilities(experimental={"premsel": True})
    for state in ("cold", "warm"):
        started = time.perf_counter()
        async with editor_on(folder, capabilities=capabilities) as editor:
            editor.open("main.ml")
            assert await editor.premises("main.ml", "GOAL")
            say(f"LSP: first hover, {state}", f"{time.perf_counter() - started:.2f} s")
            await editor.until(lambda: editor.events and not editor.events[-1].indexing, 600)
            say(f"LSP: all indexed, {state}", f"{time.perf_counter() - started:.2f} s")
            if state == "warm":
                await editing(editor)
                await hovering(editor, statements, longest)
                say_memory("LSP: memory", psutil.Process(editor.pid))
                await proving(editor)


async def editing(editor):
    server = psutil.Process(editor.pid)
    before = sum(server.cpu_times()[:2])
    for number in range(EDITS):
        editor.type("main.ml", "(* here *)", lemma(number))
        await asyncio.sleep(0.15)
    say(
        "LSP: the server's CPU time for an edit",
        f"{1000 * (sum(server.cpu_times()[:2]) - before) / EDITS:.1f} ms",
    )
    times = []
    for number in range(EDITS, 2 * EDITS):
        editor.type("main.ml", "(* here *)", lemma(number))
        times += await hovers(editor, "main.ml", ["GOAL ="])
    report("LSP: an edit, then a hover", times)


async def hovering(editor, statements, longest):
    lemmas = "".join(f"let Q{n} = prove({text}, CHEAT_TAC);;\n" for n, text in enumerate(statements))
    editor.open("goals.ml", f'needs "all.ml";;\n{lemmas}')
    report("LSP: hover", await hovers(editor, "goals.ml", [f"Q{n} =" for n in range(len(statements))]))
    whole_phrases = "".join((longest * 3).splitlines(keepends=True)[:36_000]).rpartition(";;")[0]
    editor.open("long.ml", f'needs "all.ml";;\n{whole_phrases};;\nlet TYPED = prove(`x`, ALL_TAC);;\n{GOAL}')
    await editor.hover("long.ml", "GOAL =")
    typing = []
    for key in " + norm(x - y) <= norm x + norm y /\\ open_0(ball_0(x,e))":
        editor.type("long.ml", "`, ALL_TAC);;\nlet GOAL", f"{key}`, ALL_TAC);;\nlet GOAL")
        typing += await hovers(editor, "long.ml", ["GOAL ="])
        await asyncio.sleep(max(0, 0.1 - typing[-1]))
    report("LSP: hover while typing in 36,000 lines", typing)


async def proving(editor):
    async def prove(goal):
        await editor.run("../goals.p", goal)
        await editor.until(lambda: editor.text("../goals.p").count("inference") > TRIVIAL.index(goal), 600)

    editor.open("../goals.p")
    report("LSP: a trivial proof, inserted", [await timed(prove(goal)) for goal in TRIVIAL][1:])


async def over_mcp(folder):
    parameters = StdioServerParameters(command=str(SCRIPTS / "premsel-mcp"), cwd=folder, env=dict(os.environ))
    for state in ("cold", "warm"):
        async with Client(parameters) as client:

            async def suggest():
                return await timed(client.call_tool("suggest_premises", {"goal": "main.ml"}))

            say(f"MCP: first suggestion, {state}", f"{await suggest():.2f} s")
            if state == "warm":
                report("MCP: suggestion", [await suggest() for _ in range(20)])
                report(
                    "MCP: a save, then a suggestion",
                    [save_lemma(folder, n) or await suggest() for n in range(20)],
                )
                children = psutil.Process().children()
                say_memory(
                    "MCP: memory", next(one for one in children if "premsel-mcp" in " ".join(one.cmdline()))
                )
                goals = [{"goal": f"../goals.p:{goal}"} for goal in TRIVIAL]
                report(
                    "MCP: a trivial proof",
                    [await timed(client.call_tool("prove", goal)) for goal in goals][1:],
                )


def from_the_shell(folder):
    for number, state in enumerate(("cold", "warm", "after a save")):
        if number == 2:
            save_lemma(folder, 100)
        started = time.perf_counter()
        command, most = (
            psutil.Popen([SCRIPTS / "premsel", "suggest", "main.ml"], cwd=folder, stdout=subprocess.DEVNULL),
            0,
        )
        while command.poll() is None:
            most = max(most, command.memory_info().rss)
            time.sleep(0.005)
        assert command.returncode == 0
        say(f"CLI: suggest, {state}", f"{time.perf_counter() - started:.2f} s, {most / 1e6:.0f} MB")
    results = json_lines(premsel("prove", "../goals.p", "--json", cwd=folder))
    assert all(result["proof"] for result in results)
    report("CLI: a trivial proof", [result["seconds"] for result in results[1:]])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("facts", type=int)
    with tempfile.TemporaryDirectory() as scratch:
        project = Path(scratch).resolve() / "project"
        project.mkdir()
        os.environ["PREMSEL_HOME"] = f"{scratch}/generator"
        generated = generate(project, parser.parse_args().facts)
        os.environ["PREMSEL_HOME"] = f"{scratch}/lsp"
        asyncio.run(in_the_editor(project, *generated))
        os.environ["PREMSEL_HOME"] = f"{scratch}/cli"
        from_the_shell(project)
        os.environ["PREMSEL_HOME"] = f"{scratch}/mcp"
        asyncio.run(over_mcp(project))
