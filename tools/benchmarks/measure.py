"""Runs a real command, and measures its time and memory."""

import os
import statistics
import subprocess
import sys
import sysconfig
import tempfile
import threading
import time
from contextlib import suppress
from dataclasses import dataclass

import psutil

_SECONDS_BETWEEN_SAMPLES = 0.1
#: As in an activated environment: nbgrader looks for `alembic` on the PATH.
ENVIRONMENT = os.environ | {
    "PATH": os.pathsep.join([sysconfig.get_path("scripts"), os.environ.get("PATH", "")])
}


@dataclass
class Cost:
    seconds: float
    #: The most that the command and all its processes held at one time, if that was watched.
    peak_mb: float = 0


def run(*command, cwd=None, stdin=subprocess.DEVNULL, watch_memory=False):
    command = [str(word) for word in command]
    peak, done = [0], threading.Event()
    with tempfile.TemporaryFile() as output:
        began = time.perf_counter()
        process = subprocess.Popen(
            command, cwd=cwd, env=ENVIRONMENT, stdin=stdin, stdout=output, stderr=output
        )
        if watch_memory:
            threading.Thread(target=_watch, args=(process.pid, peak, done)).start()
        try:
            status = process.wait()
        finally:
            done.set()
        seconds = time.perf_counter() - began
        if status:
            output.seek(0)
            last_words = output.read().decode(errors="replace")[-2000:]
            sys.exit(f"{' '.join(command)} failed:\n{last_words}")
    return Cost(seconds, peak[0] / 1e6)


def median_seconds(action, repeats=9):
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        action()
        times.append(time.perf_counter() - began)
    return statistics.median(times)


def _watch(pid, peak, done):
    """Sums resident memory. Pages that a fork shares count twice, so the sum errs high."""
    while not done.wait(_SECONDS_BETWEEN_SAMPLES):
        total = 0
        with suppress(psutil.Error):
            command = psutil.Process(pid)
            for process in (command, *command.children(recursive=True)):
                with suppress(psutil.Error):
                    total += process.memory_info().rss
        peak[0] = max(peak[0], total)
