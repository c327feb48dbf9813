"""Sets up a real JupyterHub as docs/hub.md says, and goes from release to fetched feedback.

    sudo .venv/bin/python -m tools.platforms.hub [FOLDER FOR SCREENSHOTS]

It needs Linux, root, npm, Chromium and the package indexes. It listens on loopback only, and
removes its accounts, processes and folders when it ends.
"""

import os
import pwd
import re
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import psutil
from playwright.sync_api import expect

from cardclass.catalog import ASSIGNMENTS
from tests.browser import PATIENCE_SECONDS, chromium, new_page
from tests.integrations.test_bundle import answer_lines
from tests.nbgrader_route.test_assignment_list import open_assignment_list, open_notebook
from tests.samples import worked_notebook
from tests.support import ROOT, suite_of

LESSON = "playlist"
#: The system's own Python, since one in root's home is closed to other accounts.
SYSTEM_PATH = "/usr/bin:/bin"
#: A shorter line of an answer may also stand in some library.
TELLING_LENGTH = 45

_HUB_CONFIG = """
c.JupyterHub.bind_url = "http://127.0.0.1:{ports[0]}"
c.JupyterHub.hub_bind_url = "http://127.0.0.1:{ports[1]}"
c.ConfigurableHTTPProxy.api_url = "http://127.0.0.1:{ports[2]}"
c.ConfigurableHTTPProxy.command = ["{top}/proxy/node_modules/.bin/configurable-http-proxy"]
c.JupyterHub.authenticator_class = "dummy"
c.DummyAuthenticator.password = {password!r}
c.Authenticator.allow_all = False
c.Authenticator.allowed_users = {users!r}
c.Spawner.ip = "127.0.0.1"
c.Spawner.http_timeout = c.Spawner.start_timeout = {patience}
c.Spawner.environment = {environment!r}
"""


class Hub:
    """The manual's machine inside one folder. What it makes, it has `cleanup` take away."""

    def __init__(self, cleanup: ExitStack):
        self.cleanup = cleanup
        self.top = Path(tempfile.mkdtemp(prefix="cardclass-hub-"))
        cleanup.callback(shutil.rmtree, self.top)
        self.top.chmod(0o755)
        for name in ("home", "tmp"):
            (self.top / name).mkdir()
        (self.top / "tmp").chmod(0o1777)
        roles = ("teacher", "student", "classmate")
        self.teacher, self.student, self.classmate = map(self._add_account, roles)
        self.password = secrets.token_hex(16)
        self.environment = {
            "PATH": f"{self.top}/opt/hub/bin:{SYSTEM_PATH}",
            "JUPYTER_CONFIG_PATH": f"{self.top}/etc/jupyter",
            "TMPDIR": f"{self.top}/tmp",
            "LANG": "C.UTF-8",
        }

    def _add_account(self, role):
        name = f"sample-{role}-{secrets.token_hex(2)}"
        self.as_root(f"useradd -m -U -s /bin/bash -b {self.top}/home {name}")
        self.cleanup.callback(self.as_root, f"userdel {name}")
        # The teacher's home is open, so that the course has only its own mode to protect it.
        self.home(name).chmod(0o755 if role == "teacher" else 0o700)
        return name

    def home(self, account):
        return self.top / "home" / account

    def manual(self, language):
        """The blocks of code in docs/hub.md, with this machine's folders and accounts."""
        text = (ROOT / "docs" / "hub.md").read_text(encoding="utf-8")
        text = re.sub(r"/(opt|srv|home)/", rf"{self.top}/\1/", text)
        text = text.replace("teacher", self.teacher)
        return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)

    def as_root(self, script):
        environment = {**os.environ, "PATH": f"{SYSTEM_PATH}:/usr/sbin:{os.environ['PATH']}"}
        return _run(script, cwd=ROOT, env=environment, umask=0o022)

    def as_user(self, account, script, check=True):
        """As in a terminal on the hub."""
        user, home = pwd.getpwnam(account), self.home(account)
        environment = {**self.environment, "HOME": str(home), "USER": account}
        environment["JUPYTERHUB_SERVICE_PREFIX"] = f"/user/{account}/"
        if account == self.teacher:
            environment["PATH"] = f"{self.top}/opt/cardclass/bin:{SYSTEM_PATH}"
        who = {"user": user.pw_uid, "group": user.pw_gid, "extra_groups": []}
        return _run(script, check, cwd=home, env=environment, umask=0o022, **who)

    def write(self, account, name, content):
        path = self.home(account) / name
        self.as_user(account, f"mkdir -p {path.parent} && touch {path}")
        path.write_bytes(content)

    def start(self, more_config):
        with ExitStack() as held:
            probes = [held.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(3)]
            ports = [probe.getsockname()[1] for probe in probes]
        self.url = f"http://127.0.0.1:{ports[0]}"
        (state := self.top / "state").mkdir(0o700, exist_ok=True)
        config = _HUB_CONFIG.format(
            **vars(self), ports=ports, users={self.teacher, self.student}, patience=PATIENCE_SECONDS
        )
        (state / "jupyterhub_config.py").write_text(config + more_config, encoding="utf-8")
        with (log := state / "log").open("wb") as output:
            self.process = psutil.Popen(
                [self.top / "opt/hub/bin/jupyterhub"],
                cwd=state,
                env=self.environment | {"PATH": f"{self.environment['PATH']}:{os.environ['PATH']}"},
                stdout=output,
                stderr=output,
                start_new_session=True,  # so that Ctrl-C leaves `stop` its children to find
            )
        self.cleanup.callback(self.stop)
        deadline = time.monotonic() + PATIENCE_SECONDS
        while "JupyterHub is now running" not in (said := log.read_text(encoding="utf-8")):
            assert self.process.poll() is None and time.monotonic() < deadline, said
            time.sleep(0.5)

    def processes(self):
        alive = self.process.poll() is None
        return [self.process, *self.process.children(recursive=True)] if alive else []

    def stop(self):
        for process in (family := self.processes()):
            with suppress(psutil.NoSuchProcess):
                process.kill()
        psutil.wait_procs(family, timeout=20)

    def log_in(self, browser, account):
        page = new_page(browser, 1300, 850)
        page.goto(f"{self.url}/hub/login")
        page.get_by_label("Username").fill(account)
        page.get_by_label("Password").fill(self.password)
        page.keyboard.press("Enter")
        page.wait_for_selector("#jp-main-dock-panel")
        page.wait_for_selector("#jupyterlab-splash", state="detached")
        return page


def _run(script, check=True, **options):
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    ran = subprocess.run(["bash", "-ec", script], text=True, errors="replace", **pipes, **options)
    assert not (check and ran.returncode), f"{script}\n{ran.stdout}"
    return ran.stdout


def install_the_usual_hub(hub):
    """With the whole kit in the environment that everybody shares."""
    hub.as_root(f"python3 -m venv {hub.top}/opt/hub")
    hub.as_root(f"{hub.top}/opt/hub/bin/pip install . jupyterhub")
    hub.as_root(f"npm install --prefix {hub.top}/proxy configurable-http-proxy")


def follow_the_manual(hub):
    install, leave_the_answers_out = hub.manual("sh")[:2]
    hub.as_root(install + leave_the_answers_out)
    for_the_hub, for_everybody, for_the_teacher, _ = hub.manual("python")
    (shared := hub.top / "etc" / "jupyter").mkdir(parents=True)
    (shared / "nbgrader_config.py").write_text(for_everybody, encoding="utf-8")
    settings = hub.top / "opt/hub/share/jupyter/lab/settings/overrides.json"
    settings.parent.mkdir(exist_ok=True)
    # Draw every cell, also those off the screen.
    settings.write_text('{"@jupyterlab/notebook-extension:tracker": {"windowingMode": "none"}}')
    # No news and no list of extensions is fetched from outside, and the pages can be driven.
    (shared / "jupyter_server_config.py").write_text(
        "c.LabApp.expose_app_in_browser = True\nc.LabApp.extension_manager = 'readonly'\n"
        "c.LabApp.news_url = None\n"
        "c.LabApp.check_for_updates_class = 'jupyterlab.NeverCheckForUpdate'\n"
    )
    hub.write(hub.teacher, ".jupyter/nbgrader_config.py", for_the_teacher.encode())
    hub.start(for_the_hub)


def readable_answers(hub, account):
    """The files with an answer or a hidden check that an account can open, if it knows the path."""
    lines = {line for name in ASSIGNMENTS for line in answer_lines(name)}
    checks = [check for name in ASSIGNMENTS for check in suite_of(name).checks]
    words = {line for line in lines if len(line) >= TELLING_LENGTH}
    words |= {f"def {check.function.__name__}(student" for check in checks if check.hidden}
    search = ["grep", "-rlF", "-f", "-", hub.top]
    found = subprocess.run(search, input="\n".join(words), capture_output=True, text=True).stdout
    paths = [*found.splitlines(), *map(str, hub.top.glob("opt/**/cardclass_[sg]*/**/*.pyc"))]
    assert paths, "The search is blind: it finds not even the teacher's files."
    # nbgrader guards classmates' work and feedback by secret names, in folders that none can list.
    for folder in (hub.top / "srv/exchange/mycourse" / name for name in ("inbound", "feedback")):
        if "Permission denied" in hub.as_user(account, f"ls {folder}", check=False):
            paths = [path for path in paths if folder not in Path(path).parents]
    trial = 'while read -r path; do [ ! -r "$path" ] || echo "$path"; done < '
    (listed := hub.top / "paths.txt").write_text("\n".join([*paths, ""]))
    return hub.as_user(account, trial + str(listed)).splitlines()


def picture(page, folder, name):
    if folder:
        page.screenshot(path=Path(folder, f"{name}.png"))


def fetch_work_and_submit(hub, page, pictures):
    open_assignment_list(page)
    page.get_by_role("button", name="Fetch", exact=True).click()
    expect(page.locator("#fetched_assignments_list")).to_contain_text(LESSON)
    notebook = open_notebook(page, f"{LESSON}/{LESSON}.ipynb")
    expect(page.locator("p", has_text="spend five minutes on")).to_be_visible()
    assert ".ipynb)" not in (hub.home(hub.student) / LESSON / f"{LESSON}.ipynb").read_text("utf-8")
    picture(page, pictures, "1-fetched")
    for cell in worked_notebook(LESSON)["cells"]:
        if cell["id"].startswith("answer-"):
            notebook.write(cell["id"], cell["source"])
    notebook.run("answer-song", "check-song")
    expect(notebook.output("check-song")).to_contain_text("✓")
    notebook.output("check-song").scroll_into_view_if_needed()
    picture(page, pictures, "2-check")
    notebook.save()

    own, sample = f"{LESSON}/{LESSON}.ipynb", ROOT / "sample_io" / LESSON / "three-songs"
    hub.as_user(hub.student, f"cardclass check {LESSON} {own}")
    hub.write(hub.student, "typed.txt", (sample / "stdin.txt").read_bytes())
    played = hub.as_user(hub.student, f"cardclass play {LESSON} --from {own} < typed.txt")
    assert played == (sample / "stdout.txt").read_text("utf-8")
    assert "Assignment List" in hub.as_user(hub.student, "cardclass lab", check=False)

    open_assignment_list(page)
    page.get_by_role("button", name="Submit").click()
    expect(page.locator("#submitted_assignments_list")).to_contain_text(LESSON)


def follow_the_reports_links(hub, page, name, pictures):
    page.goto(
        f"{hub.url}/user/{hub.teacher}/lab/workspaces/{name}/tree/mycourse/grades/{name}.html"
    )
    report = page.frame_locator(".jp-HTMLViewer iframe")
    if name == "course":
        report.locator("#plot").get_by_role("link", name=LESSON).click()
    report.locator("#students").get_by_role("link", name=hub.student).click()
    expect(report.locator("header")).to_contain_text(f"Feedback for {hub.student}")
    picture(page, pictures, f"3-from-the-report-of-{name}")


def open_formgrader(hub, browser, pictures):
    """In a server of the teacher's that allows frames, as the manual's last setting has it."""
    hub.write(hub.teacher, ".jupyter/jupyter_server_config.py", hub.manual("python")[3].encode())
    hub.stop()
    hub.start(hub.manual("python")[0])
    page = hub.log_in(browser, hub.teacher)
    page.get_by_role("menuitem", name="Nbgrader").click()
    page.locator(".lm-Menu").get_by_text("Formgrader", exact=True).click()
    formgrader = page.frame_locator("iframe:visible")
    formgrader.get_by_role("link", name="Manual Grading").click()
    expect(formgrader.locator("tr", has_text=LESSON)).to_contain_text("100 / 100")
    picture(page, pictures, "4-formgrader")
    return page


def fetch_the_feedback(page, pictures):
    open_assignment_list(page)
    page.get_by_role("button", name="Fetch Feedback").click()
    page.get_by_text("view feedback").click()
    page.locator(".jp-DirListing-item", has_text=f"{LESSON}.html").dblclick()
    shown = page.frame_locator(".jp-HTMLViewer iframe")
    expect(shown.locator("header")).to_contain_text("100 of 100 points")
    picture(page, pictures, "5-feedback")


def go_through_a_week(hub, browser, pictures):
    release, collect = hub.manual("sh")[2:]
    print(said := hub.as_user(hub.teacher, release))
    assert "No other account can read" in said and "cardclass lab" not in said
    with hub.log_in(browser, hub.student) as page:
        fetch_work_and_submit(hub, page, pictures)
    print("The student has fetched, checked, played and submitted.")

    print(hub.as_user(hub.teacher, f"cd mycourse\n{collect}cardclass report --course ."))
    with hub.log_in(browser, hub.teacher) as page:
        follow_the_reports_links(hub, page, LESSON, pictures)
    with open_formgrader(hub, browser, pictures) as page:
        follow_the_reports_links(hub, page, "course", pictures)
    with hub.log_in(browser, hub.student) as page:
        fetch_the_feedback(page, pictures)
    print("The reports' links and Formgrader work, and the student has the feedback.")

    sockets = [each for process in hub.processes() for each in process.net_connections()]
    assert {each.laddr.ip for each in sockets if each.status == "LISTEN"} == {"127.0.0.1"}
    found = readable_answers(hub, hub.classmate)
    assert not found, found
    for package in ("cardclass_solutions", "cardclass_grader"):
        tried = hub.as_user(hub.classmate, f"python -c 'import {package}'", check=False)
        assert "ModuleNotFoundError" in tried
    print("Another student's account can read no answer and no hidden check.")


def main(pictures=None):
    if sys.platform != "linux" or os.geteuid() != 0:
        sys.exit("This makes accounts, so it needs Linux and root.")
    sys.stdout.reconfigure(line_buffering=True)
    for ending in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(ending, lambda *_: sys.exit("Stopped."))  # which cleans up
    with ExitStack() as cleanup:
        hub = Hub(cleanup)
        print(f"Installing a hub in {hub.top}, which takes some minutes.")
        install_the_usual_hub(hub)
        found = "\n".join(readable_answers(hub, hub.classmate))
        assert all(part in found for part in ("cardclass_solutions/", "/source/", "/hidden/"))
        print("With the whole kit in the shared environment, a student can read the answers.")
        follow_the_manual(hub)
        go_through_a_week(hub, cleanup.enter_context(chromium()), pictures)
    print("All is well, and the accounts, processes and folders are gone.")


if __name__ == "__main__":
    main(*sys.argv[1:])
