"""Timing requests, and printing the result."""

import statistics
import time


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
