"""Clocks, and the table that they fill."""

import subprocess
import time
from http.client import HTTPConnection
from statistics import median


def timed(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def medians(*works, rounds, before=None):
    """Take turns, so that a busy moment costs every side alike. The first round warms up.

    `before` starts each round, and is not timed.
    """
    times = []
    for _ in range(rounds + 1):
        if before:
            before()
        times.append([timed(work) for work in works])
    return [median(column) for column in zip(*times[1:], strict=True)]


def process(command, env=None):
    def run():
        subprocess.run(
            command, env=env, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
        )

    return run


def fetcher(port, path, cookie="", expect=""):
    """Fetches one page over a connection that stays open, as a browser's does."""
    connection = HTTPConnection("127.0.0.1", port)

    def fetch():
        connection.request("GET", path, headers={"Cookie": cookie})
        response = connection.getresponse()
        body = response.read()
        assert response.status == 200, (path, response.status)
        assert expect.encode() in body, (path, expect)

    return fetch


def _figure(value):
    if isinstance(value, float):
        return f"{value * 1000:.1f} ms" if value < 0.1 else f"{value:.2f} s"
    return value or ""


def row(work, ours, reference, outcome):
    print(f"| {work} | {_figure(ours)} | {_figure(reference)} | {outcome} |", flush=True)


def faster(work, ours, theirs):
    row(work, ours, theirs, f"{theirs / ours:.2f}x as fast")


def within(work, ours, base):
    row(work, ours, base, f"{ours / base:.2f}x the time")
