"""Times calls side by side, checks that their answers agree, and prints Markdown rows."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import psutil

OURS = "sqlmetrics"


@dataclass
class Result:
    seconds: float = np.inf
    megabytes: float = 0
    answer: object = None


def once(call: Callable[[], object]) -> Result:
    """Memory is how far the process grew, which misses what an allocator already held."""
    process, done = psutil.Process(), threading.Event()
    sizes = [process.memory_info().rss]

    def watch() -> None:
        while not done.wait(0.02):
            sizes.append(process.memory_info().rss)

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        start = time.perf_counter()
        answer = call()
        seconds = time.perf_counter() - start
    finally:
        done.set()
        watcher.join()
    return Result(seconds, (max(sizes) - sizes[0]) / 1e6, answer)


def assert_same(answers: dict[str, object], tolerance: float) -> None:
    for name, answer in answers.items():
        np.testing.assert_allclose(answers[OURS], answer, tolerance, tolerance, err_msg=name)


def race(
    calls: dict[str, Callable],
    *,
    tolerance: float | None = 1e-9,
    once_above: float = 3,
    turns: int = 3,
) -> dict[str, Result]:
    """The best of some turns. A call of more than `once_above` seconds runs once."""
    results = {name: Result() for name in calls}
    for turn in range(turns):
        for name, call in calls.items():
            best = results[name]
            if not turn or best.seconds < once_above:
                new = once(call)
                results[name] = Result(
                    min(best.seconds, new.seconds), max(best.megabytes, new.megabytes), new.answer
                )
    if tolerance:
        assert_same({name: result.answer for name, result in results.items()}, tolerance)
    return results


def header(*columns: str) -> None:
    print()
    row(*columns)
    print("|" + "---|" * len(columns))


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def shown(result: Result | None) -> str:
    return f"{result.seconds * 1e3:,.0f} ({result.megabytes:,.0f})" if result else ""


def verdict(ratio: float, *, at_least: float = 0, at_most: float = np.inf) -> str:
    return f"{ratio:.2f}" if at_least <= ratio <= at_most else f"**{ratio:.2f}** (missed)"
