"""A real Lineup in processes of its own, and a client that uses it as a browser would."""

import os
import re
import signal
import socket
import subprocess
import sys
import time
import uuid
from contextlib import contextmanager, suppress
from http.cookiejar import CookieJar
from pathlib import Path
from typing import NamedTuple
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

import psycopg

ROOT = Path(__file__).parent.parent
POSTGRES = os.environ.get("DATABASE_URL")
PASSWORD = "plum-kettle-orbit"
_NOT_INHERITED = re.compile("LINEUP_|DATABASE_URL|PYTHONDONTWRITEBYTECODE|PYTHONUNBUFFERED")


def free_port():
    """A port that a server can listen on, and that nothing else is given for about a minute."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        with socket.create_connection(probe.getsockname()):
            probe.accept()[0].close()  # The end that closes first holds its port, in TIME_WAIT.
        return probe.getsockname()[1]


def wait_until(condition, seconds=60):
    """A server that isn't listening yet counts as not ready."""
    deadline = time.monotonic() + seconds
    while True:
        with suppress(OSError):
            if found := condition():
                return found
        assert time.monotonic() < deadline, f"gave up waiting for {condition}"
        time.sleep(0.02)


@contextmanager
def postgres_database(options=""):
    """A new database beside the one in DATABASE_URL, as the settings that a site needs for it."""
    name = f"lineup_{uuid.uuid4().hex}"
    url = f"{POSTGRES.rpartition('/')[0]}/{name}"
    with psycopg.connect(POSTGRES, autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name} {options}")
        try:
            yield {"DATABASE_URL": url, "LINEUP_SECRET_KEY": "k" * 50}
        finally:
            server.execute(f"DROP DATABASE {name} WITH (FORCE)")


def database_name(env):
    return env["DATABASE_URL"].rpartition("/")[2]


class Site:
    def __init__(self, folder, **env):
        self.folder = Path(folder)
        self.data = self.folder / "data"
        self.folder.mkdir(exist_ok=True)
        outside = {k: v for k, v in os.environ.items() if not _NOT_INHERITED.match(k)}
        self.env = {**outside, "LINEUP_DATA_DIR": str(self.data), "TZ": "UTC", **env}
        self.prefix = []
        self.server = None

    def command(self, *args):
        return [*self.prefix, sys.executable, str(ROOT / "manage.py"), *map(str, args)]

    def run(self, *args, stdin="", **env):
        return subprocess.run(
            self.command(*args),
            input=stdin,
            env=self.env | env,
            cwd=self.folder,
            capture_output=True,
            encoding="utf-8",
            timeout=300,
        )

    def ask(self, expression):
        """The value of a Python expression in the site's shell, as printed."""
        done = self.run("shell", "-v0", "-c", f"print({expression})")
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def launch(self, *args, workers=1):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        with (self.folder / "out").open("w") as out, (self.folder / "log").open("w") as log:
            self.server = subprocess.Popen(
                self.command("serve", "--port", self.port, "--workers", workers, *args),
                env=self.env,
                stdout=out,
                stderr=log,
                start_new_session=True,
            )
        return self

    def ready(self):
        def answers():
            assert self.server.poll() is None, self.log
            return Visitor(self).get("/healthz").status == 200

        wait_until(answers)
        return self

    def start(self, *args, workers=1):
        return self.launch(*args, workers=workers).ready()

    def stop(self):
        if self.server:
            with suppress(ProcessLookupError):
                os.killpg(self.server.pid, signal.SIGKILL)
            self.server.wait()
            self.server = None

    @property
    def printed(self):
        return (self.folder / "out").read_text()

    @property
    def log(self):
        return (self.folder / "log").read_text()

    @property
    def welcome_path(self):
        return re.search(r"/accounts/welcome/\S+", self.printed)[0]

    def owner(self):
        """A visitor who has made the first account."""
        visitor = Visitor(self)
        visitor.get(self.welcome_path)
        made = visitor.post(
            self.welcome_path, username="owner", password1=PASSWORD, password2=PASSWORD
        )
        assert (made.status, made.path) == (200, "/")
        return visitor

    def sign_in(self, name):
        visitor = Visitor(self)
        visitor.get("/")
        assert visitor.post("/accounts/login/", username=name, password=PASSWORD).path == "/"
        return visitor


class Answer(NamedTuple):
    status: int
    path: str
    text: str


class Visitor:
    def __init__(self, site, cookies=None):
        self.site = site
        self.cookies = CookieJar() if cookies is None else cookies
        self.opener = build_opener(ProxyHandler({}), HTTPCookieProcessor(self.cookies))

    def cookie(self, name):
        return next(cookie.value for cookie in self.cookies if cookie.name == name)

    @property
    def cookie_header(self):
        return "; ".join(f"{each.name}={each.value}" for each in self.cookies)

    def get(self, path, body=None, headers=None):
        try:
            response = self.opener.open(
                Request(self.site.url + path, body, headers or {}), timeout=200
            )
        except HTTPError as error:
            response = error
        with response:
            text = response.read().decode(errors="replace")
            return Answer(response.status, urlsplit(response.url).path, text)

    def post(self, path, **fields):
        return self.get(path, *self.encode(fields))

    def encode(self, fields):
        """A multipart body and its headers. Bytes are sent as a file."""
        boundary, body = uuid.uuid4().hex, b""
        for name, value in {"csrfmiddlewaretoken": self.cookie("csrftoken"), **fields}.items():
            file = '; filename="upload.csv"' if isinstance(value, bytes) else ""
            head = f'--{boundary}\r\nContent-Disposition: form-data; name="{name}"{file}\r\n\r\n'
            body += head.encode() + (value if file else str(value).encode()) + b"\r\n"
        body += f"--{boundary}--\r\n".encode()
        return body, {"Content-Type": f"multipart/form-data; boundary={boundary}"}


def peak_megabytes(site, *args):
    """Run a command, and return its exit status and the most memory that it held."""
    # Measured from a small process, since a child starts with its parent's high-water mark.
    probe = (
        "import resource, subprocess, sys;"
        "done = subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL);"
        "print(done.returncode, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    command = [sys.executable, "-c", probe, *site.command(*args)]
    done = subprocess.run(command, env=site.env, capture_output=True, text=True, check=True)
    status, peak = map(int, done.stdout.split())
    return status, peak / 1024 ** (2 if sys.platform == "darwin" else 1)
