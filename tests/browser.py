"""Drives real JupyterLab in Chromium.

with chromium() as browser, jupyter_lab(folder) as lab:
    notebook = lab.open(browser, "playlist.ipynb")
    notebook.run_all()
    assert "not started" in notebook.output("check-song").inner_text()
    notebook.screenshots(Path("pictures"))
"""

import json
import os
import secrets
import shutil
import socket
import subprocess
import sysconfig
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

import psutil
import pytest
from playwright.sync_api import Browser, Locator, Page, expect, sync_playwright

#: Every wait ends as soon as its condition holds. This is only the backstop on a busy machine.
PATIENCE_SECONDS = 180
CARDCLASS_LAB = (str(Path(sysconfig.get_path("scripts"), "cardclass")), "lab")

_BROWSER_NAMES = ("chromium", "chromium-browser", "google-chrome", "chrome")
_SETTINGS = {
    # Draw every cell, also those off the screen, so that a test can find them.
    "notebook-extension/tracker": {"windowingMode": "none"},
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
}
_PANEL = "window.jupyterapp.shell.currentWidget"


@contextmanager
def chromium(options: Sequence[str] = ()) -> Iterator[Browser]:
    """A headless Chromium. Without one the test is skipped, or fails if one is required."""
    names = (
        [os.environ["CARDCLASS_CHROMIUM"]] if os.getenv("CARDCLASS_CHROMIUM") else _BROWSER_NAMES
    )
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        give_up = pytest.fail if os.getenv("CARDCLASS_REQUIRE_BROWSER") else pytest.skip
        give_up("No Chromium found. Put it on PATH, or name it in CARDCLASS_CHROMIUM.")
    expect.set_options(timeout=PATIENCE_SECONDS * 1000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=["--disable-gpu", *options])
        try:
            yield browser
        finally:
            browser.close()


def new_page(browser: Browser, width: int = 1100, height: int = 900) -> Page:
    page = browser.new_page(viewport={"width": width, "height": height})
    page.set_default_timeout(PATIENCE_SECONDS * 1000)
    return page


@dataclass
class Notebook:
    """An open notebook. A cell is named by its id."""

    page: Page

    def command(self, name: str, **arguments: object) -> None:
        """Run one of JupyterLab's commands, and wait for it."""
        self.page.evaluate(
            "async ([name, args]) => { await window.jupyterapp.commands.execute(name, args) }",
            [name, arguments],
        )

    def cell(self, cell_id: str) -> Locator:
        return self.page.locator(".jp-NotebookPanel:visible .jp-Cell").nth(self._index(cell_id))

    def output(self, cell_id: str) -> Locator:
        return self.cell(cell_id).locator(".jp-Cell-outputArea")

    def write(self, cell_id: str, source: str) -> None:
        self.page.evaluate(
            f"([at, text]) => {_PANEL}.model.cells.get(at).sharedModel.setSource(text)",
            [self._index(cell_id), source],
        )

    def run(self, *cell_ids: str) -> None:
        for cell_id in cell_ids:
            self.page.evaluate(
                f"at => {{ {_PANEL}.content.activeCellIndex = at }}",
                self._index(cell_id),
            )
            self.command("notebook:run-cell")

    def run_all(self) -> None:
        self.command("notebook:run-all-cells")

    def save(self) -> None:
        self.page.evaluate(f"() => {_PANEL}.context.save()")

    def set_theme(self, theme: str) -> None:
        """Switch to "Light" or "Dark"."""
        self.command("apputils:change-theme", theme=f"JupyterLab {theme}")
        self.page.wait_for_selector(
            f'body[data-jp-theme-name="JupyterLab {theme}"]', state="attached"
        )
        self.page.wait_for_selector("#jupyterlab-splash", state="detached")

    def screenshots(self, folder: Path) -> list[Path]:
        """Pictures of the whole notebook, top to bottom, a window at a time."""
        scroller = self.page.locator(".jp-NotebookPanel:visible .jp-WindowedPanel-outer")
        window, whole = scroller.evaluate("node => [node.clientHeight, node.scrollHeight]")
        pictures = []
        for number, top in enumerate(range(0, whole, window - 40), start=1):
            scroller.evaluate("(node, top) => { node.scrollTop = top }", top)
            pictures.append(folder / f"{number:02}.png")
            scroller.screenshot(path=pictures[-1])
        return pictures

    def close(self) -> None:
        """Stop the kernel, and close the page."""
        self.page.evaluate(f"() => {_PANEL}.sessionContext.shutdown()")
        self.page.close()

    def _index(self, cell_id: str) -> int:
        ids = self.page.evaluate(f"() => [...{_PANEL}.model.cells].map(cell => cell.id)")
        assert cell_id in ids, f"no cell {cell_id!r} among {ids}"
        return ids.index(cell_id)


@dataclass
class Lab:
    port: int
    token: str

    def url(self, path: str) -> str:
        return f"http://127.0.0.1:{self.port}/{quote(path)}?token={self.token}"

    def open(self, browser: Browser, path: str, width: int = 1100, height: int = 900) -> Notebook:
        """Open the notebook at `path` in the served folder, and wait for its kernel."""
        page = new_page(browser, width, height)
        page.goto(self.url(f"lab/workspaces/{secrets.token_hex(4)}/tree/{path}"))
        page.wait_for_function(
            """path => {
                const panel = window.jupyterapp?.shell.currentWidget
                const kernel = panel?.sessionContext?.session?.kernel
                return panel?.context?.path === path && kernel?.connectionStatus === "connected"
            }""",
            arg=path,
        )
        page.evaluate(f"async () => {{ await {_PANEL}.sessionContext.session.kernel.info }}")
        page.wait_for_selector("#jupyterlab-splash", state="detached")
        page.evaluate("() => window.jupyterapp.shell.collapseLeft()")
        return Notebook(page)


@contextmanager
def jupyter_lab(folder: Path, command: Sequence[str] = CARDCLASS_LAB) -> Iterator[Lab]:
    """Serve `folder` on a free loopback port, apart from the user's own Jupyter settings."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        lab = Lab(probe.getsockname()[1], secrets.token_hex(16))
    options = [
        "--no-browser",
        "--allow-root",
        "--expose-app-in-browser",
        "--ip=127.0.0.1",
        f"--port={lab.port}",
        "--ServerApp.port_retries=0",
        f"--IdentityProvider.token={lab.token}",
        "--LabApp.extension_manager=readonly",
    ]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        log = Path(scratch, "server.log")
        with log.open("wb") as output:
            server = psutil.Popen(
                [*command, str(folder), *options],
                env=_environment(Path(scratch)),
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
            )
        try:
            _wait_until_serving(server, lab.port, log)
            yield lab
        finally:
            _stop(server)


def _environment(scratch: Path) -> dict[str, str]:
    folders = {
        name: scratch / name.lower()
        for name in (
            "JUPYTER_CONFIG_DIR",
            "JUPYTER_DATA_DIR",
            "JUPYTER_RUNTIME_DIR",
            "JUPYTERLAB_SETTINGS_DIR",
            "JUPYTERLAB_WORKSPACES_DIR",
            "IPYTHONDIR",
        )
    }
    for plugin, values in _SETTINGS.items():
        file = folders["JUPYTERLAB_SETTINGS_DIR"] / f"@jupyterlab/{plugin}.jupyterlab-settings"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(values), encoding="utf-8")
    return {**os.environ, **{name: str(folder) for name, folder in folders.items()}}


def _wait_until_serving(server: psutil.Popen, port: int, log: Path) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while server.poll() is None and time.monotonic() < deadline:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.2)
    pytest.fail(f"JupyterLab did not start:\n{log.read_text(encoding='utf-8', errors='replace')}")


def _stop(server: psutil.Popen) -> None:
    """End the server and the kernels that it started."""
    family = [server, *server.children(recursive=True)] if server.poll() is None else []
    for process in family:
        with suppress(psutil.NoSuchProcess):
            process.kill()
    server.wait()
