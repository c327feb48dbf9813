"""Serves a built site on loopback, and visits it in Chromium with every other host blocked.

with chromium(ONLY_LOOPBACK) as browser, serve(folder) as host:
    notebook = Visitor(browser, host).open("playlist.ipynb")
"""

import threading
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from tests.browser import PATIENCE_SECONDS, Notebook

#: Unlike Playwright's routes, this also holds for workers and the service worker.
ONLY_LOOPBACK = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server"]
SUB_PATH = "/sample/cs-101/"
PANEL = "window.jupyterapp.shell.currentWidget"
#: Draw every cell, also those off the screen, so that a test can find them.
_DRAW_ALL = (
    f"{PANEL}.content.notebookConfig = {{...{PANEL}.content.notebookConfig, windowingMode: 'none'}}"
)


@dataclass
class Host:
    url: str = ""
    #: Each file that was sent in full, as often as it was.
    sent: list[Path] = field(default_factory=list)


class _Handler(SimpleHTTPRequestHandler):
    def guess_type(self, path):
        """As an old nginx, which has no type for these."""
        is_unknown = path.endswith((".mjs", ".wasm"))
        return "application/octet-stream" if is_unknown else super().guess_type(path)

    def translate_path(self, path):
        inside = path.startswith(SUB_PATH)
        return super().translate_path(path.removeprefix(SUB_PATH[:-1]) if inside else "/absent")

    def copyfile(self, source, outputfile):
        self.server.host.sent.append(Path(source.name))
        super().copyfile(source, outputfile)

    def log_message(self, *arguments):
        pass


@contextmanager
def serve(folder):
    """As a plain web host would: under a sub-path, and with no special header."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Handler, directory=folder)) as server:
        server.host = Host(f"http://127.0.0.1:{server.server_port}{SUB_PATH}")
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server.host
        finally:
            server.shutdown()


class Visitor:
    """One student's browser, which starts with empty storage."""

    def __init__(self, browser, host):
        self.host, self.asked = host, []
        context = browser.new_context(viewport={"width": 1250, "height": 900})
        context.set_default_timeout(PATIENCE_SECONDS * 1000)
        context.on("request", lambda request: self.asked.append(request.url))
        self.page = context.new_page()

    def asked_elsewhere(self):
        origin = self.host.url.removesuffix(SUB_PATH)
        return [url for url in self.asked if url.startswith(("http", "ws")) and origin not in url]

    def arrive(self):
        """Follow the instructor's link."""
        self.page.goto(self.host.url)
        return self.ready("start-here.ipynb")

    def open(self, path):
        """Double-click a file."""
        self.page.evaluate(
            "async path => { await jupyterapp.commands.execute('docmanager:open', {path}) }", path
        )
        return self.ready(path)

    def ready(self, path):
        self.page.wait_for_function(
            """path => {
                const panel = window.jupyterapp?.shell.currentWidget
                const kernel = panel?.sessionContext?.session?.kernel
                return panel?.context?.path === path && kernel?.connectionStatus === "connected"
            }""",
            arg=path,
        )
        self.page.evaluate(f"() => {{ {_DRAW_ALL} }}")
        silence = "requestExecute({code: '', silent: true}).done"
        self.page.evaluate(
            f"async () => {{ await {PANEL}.sessionContext.session.kernel.{silence} }}"
        )
        return Notebook(self.page)

    def download(self, folder):
        """Press the notebook's Download button."""
        with self.page.expect_download() as started:
            self.page.locator(".jp-NotebookPanel:visible").get_by_role(
                "button", name="Download"
            ).click()
        started.value.save_as(path := folder / started.value.suggested_filename)
        return path

    def upload(self, file):
        with self.page.expect_file_chooser() as chooser:
            self.page.get_by_title("Upload Files").click()
        chooser.value.set_files(file)
        self.page.locator(".jp-DirListing-item", has_text=file.name).wait_for()


def hit_and_stand(notebook, deal, prompt):
    """Play BlackJoker at a table as Sample, whose name `prompt` asks for. Returns the table."""
    notebook.write("table", f'cardclass.table("blackjoker", deal="{deal}")')
    notebook.run("table")
    table = notebook.output("table").locator(".cc-live")
    table.get_by_label(prompt).fill("Sample")
    notebook.page.keyboard.press("Enter")
    for button in ("Hit", "Stand"):
        table.get_by_role("button", name=button, exact=True).click()
    return table
