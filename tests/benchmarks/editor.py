"""Times the editor path through a real LSP client, on the core plus Multivariate/make.ml."""

import asyncio
import os
import random
import re
import statistics
import tempfile
import time
from pathlib import Path

import psutil

from tests.server.editor import editor_on
from tests.support import hol_light

LEMMA = "let NEW_{0} = prove(`!x:real^N e. open(ball(x,e + &{0})) /\\ convex(ball(x,e))`, CHEAT_TAC);;\n"
MAIN = 'needs "Multivariate/make.ml";;\nneeds "mine.ml";;\n(* here *)\nlet GOAL = prove(`!x:real^N e. open(ball(x,e)) /\\ convex(ball(x,e))`, CHEAT_TAC);;\n'


def report(what, seconds):
    p95 = statistics.quantiles(seconds, n=20, method="inclusive")[-1]
    print(f"{what:42} median {1000 * statistics.median(seconds):6.1f} ms   p95 {1000 * p95:6.1f} ms")


async def timed(awaitable):
    started = time.perf_counter()
    await awaitable
    return time.perf_counter() - started


async def hovers(editor, name, marks):
    places = [editor.position(name, mark) for mark in marks]
    return [await timed(editor.hover_at(name, place)) for place in places]


async def shows(editor, name, marked, lemma):
    assert lemma in (found := await editor.premises(name, marked)), (lemma, found)


async def measure(folder):
    (folder / "mine.ml").write_text("")
    for state in ("cold", "warm"):
        started = time.perf_counter()
        async with editor_on(folder) as editor:
            editor.open("main.ml", MAIN)
            assert await editor.premises("main.ml", "GOAL")
            print(
                f"{f'first hover, {state}, from starting the server':42} {time.perf_counter() - started:.2f} s"
            )
            if state == "warm":
                await measure_running(editor, folder)


async def measure_running(editor, folder):
    source = (hol_light().folder / "Multivariate/measure.ml").read_text()
    pattern = r"^let (\w+) = prove\n \((`[^`]*`)"
    sample = random.Random(0).sample(re.findall(pattern, source, re.M), 200)
    editor.open(
        "goals.ml", MAIN + "".join(f"let Q_{name} = prove({text}, CHEAT_TAC);;\n" for name, text in sample)
    )
    report(
        "hover, 17,000 facts in scope",
        await hovers(editor, "goals.ml", [f"Q_{name} =" for name, _ in sample]),
    )

    saves, edits, long_edits = [], [], []
    editor.open("measure.ml", source + MAIN.partition("(* here *)")[1] + MAIN.partition("(* here *)")[2])
    await editor.hover("measure.ml", "GOAL =")
    for number in range(20):
        (folder / "mine.ml").write_text(LEMMA.format(number))
        saves.append(await timed(shows(editor, "main.ml", "GOAL", f"NEW_{number}")))
        for name, times in (("main.ml", edits), ("measure.ml", long_edits)):
            started = time.perf_counter()
            old = LEMMA.format(100 + number - 1) if number else ""
            editor.type(name, old + "(* here *)", LEMMA.format(100 + number) + "(* here *)")
            await shows(editor, name, "GOAL =", f"NEW_{100 + number}")
            times.append(time.perf_counter() - started)
    report("a save shows in suggestions", saves)
    report("an edit shows in suggestions", edits)
    report("an edit of a 31,000-line file shows", long_edits)
    print(f"{'memory of the server':42} {psutil.Process(editor.pid).memory_info().rss / 1e6:.0f} MB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home, tempfile.TemporaryDirectory() as project:
        os.environ["PREMSEL_HOME"] = home
        asyncio.run(measure(Path(project).resolve()))
