"""The site against local JupyterLab, in one Chromium: python -m tools.benchmarks.site"""

import gzip
import statistics
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from cardclass.catalog import ASSIGNMENTS
from tests import samples
from tests.browser import chromium, jupyter_lab
from tests.integrations.site import ONLY_LOOPBACK, Visitor, serve
from tests.support import CARDCLASS
from tools.benchmarks.measure import run

VISITS = 3
#: A slip of one line, so that its check goes on to search for that line.
SLIP = ("blackjoker", "hand_value() < 17", "hand_value() <= 17")


def cpu_seconds():
    """By process: the browser's, the servers' and the kernels'."""
    used = {}
    for process in (psutil.Process(), *psutil.Process().children(recursive=True)):
        with suppress(psutil.Error):
            used[process.pid] = sum(process.cpu_times()[:2])
    return used


@contextmanager
def timed(times, name):
    before, began = cpu_seconds(), time.perf_counter()
    yield
    seconds = time.perf_counter() - began
    cpu = sum(used - before.get(pid, 0) for pid, used in cpu_seconds().items())
    times.setdefault(name, []).append((seconds, cpu))


def first_check(times, arrive):
    with timed(times, "first check"):
        notebook = arrive()
        notebook.run("start", "answer-cards-left", "check-cards-left")
        assert "not started" in notebook.output("check-cards-left").inner_text()
    return notebook


def checks(times, notebook, name, cells):
    for cell in cells:
        if cell["id"].startswith("check-"):
            with timed(times, f"{name}, {cell['id']}"):
                notebook.run(cell["id"])
        else:
            notebook.run(cell["id"])
    failed = any("✗" in notebook.output(cell["id"]).inner_text() for cell in cells)
    assert failed == (name == "slip"), name


def notebooks(folder):
    """Each worked lesson, and one with a slip, cut down to its answers and checks."""
    worked = {name: samples.worked_notebook(name) for name in ASSIGNMENTS}
    worked["slip"] = samples.worked_notebook(SLIP[0], samples.WrongAnswer("", [SLIP[1:]], ""))
    for name, notebook in worked.items():
        kept = ("start", "answer-", "check-")
        notebook["cells"] = [cell for cell in notebook["cells"] if cell["id"].startswith(kept)]
        notebook["cells"] = [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]
        path = folder / f"worked-{name}.ipynb"
        path.write_bytes(samples.notebook_bytes(notebook))
        yield name, path, notebook["cells"]


def report(site, local):
    def median(times, name):
        return [statistics.median(column) for column in zip(*times[name], strict=True)]

    def slowest(names):
        return max(names, key=lambda name: median(site, name)[1])

    slips = {name for name in site if name.startswith("slip")}
    for name in ("first check", slowest(site.keys() - slips - {"first check"}), slowest(slips)):
        print(name)
        for clock, a, b in zip(
            ("wall", "CPU"), median(site, name), median(local, name), strict=True
        ):
            print(f"  {clock:5} site {a:6.2f} s   local {b:6.2f} s   ratio {a / b:.1f}")


def main(folder):
    run(CARDCLASS, "release", folder / "site", "--site")
    site, local = {}, {}
    with (
        chromium(ONLY_LOOPBACK) as browser,
        serve(folder / "site") as host,
        jupyter_lab(folder / "workbook") as lab,
    ):
        for _ in range(VISITS):
            host.sent.clear()
            first_check(site, Visitor(browser, host).arrive).page.context.close()
            first_check(local, lambda: lab.open(browser, "start-here.ipynb")).close()
        sent = [path.read_bytes() for path in host.sent]
        print(f"site: {sum(f.stat().st_size for f in folder.glob('site/**/*')) / 1e6:.0f} MB")
        print(f"first visit: {sum(map(len, sent)) / 1e6:.0f} MB", end=", ")
        print(f"or {sum(len(gzip.compress(data)) for data in sent) / 1e6:.0f} MB with gzip")
        for name, path, cells in notebooks(folder / "workbook"):
            student = Visitor(browser, host)
            student.arrive()
            student.upload(path)
            checks(site, student.open(path.name), name, cells)
            student.page.context.close()
            checks(local, notebook := lab.open(browser, path.name), name, cells)
            notebook.close()
    report(site, local)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
