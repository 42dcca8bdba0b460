"""Clocks, and the table that they fill."""

import subprocess
import time
from http.client import HTTPConnection
from statistics import median


def timed(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def medians(*works, rounds):
    """Take turns, so that a busy moment costs every side alike. The first round warms up."""
    times = [[timed(work) for work in works] for _ in range(rounds + 1)]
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


def _duration(seconds):
    return f"{seconds * 1000:.1f} ms" if seconds < 0.1 else f"{seconds:.2f} s"


def row(work, ours, reference, outcome, target, met):
    print(
        f"| {work} | {ours} | {reference} | {outcome} | {target} | {'yes' if met else 'NO'} |",
        flush=True,
    )


def faster(work, ours, theirs, target):
    ratio = theirs / ours
    row(
        work,
        _duration(ours),
        _duration(theirs),
        f"{ratio:.1f}x as fast",
        f"{target}x",
        ratio >= target,
    )


def within(work, ours, base, target):
    ratio = ours / base
    row(
        work,
        _duration(ours),
        _duration(base),
        f"{ratio:.1f}x the time",
        f"{target}x",
        ratio <= target,
    )
