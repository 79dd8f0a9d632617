"""docker-compose.yml's own commands, as plain processes on loopback."""

import json
import os
import re
import secrets
import shutil
import signal
import socket
import ssl
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager, suppress
from http.client import HTTPSConnection
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml

from benchmarks.services import _postgres_folder
from tests.conftest import unavailable

ROOT = Path(__file__).parents[2]
SERVICES = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
OURS = ("web", "render", "analysis", "sweep")

# Every process loads this. A job notes each start and finish, and lasts while `hold` exists.
SITE = """
import pathlib, time
from kinesphere import kinds

def noted(work, name):
    here = pathlib.Path(__file__).parent
    (here / f"{name}.started.{time.time_ns()}").touch()
    for step in range(10_000):
        if not (here / f"{name}.hold").exists():
            break
        work.progress(step, 10_000)
        time.sleep(0.05)
    (here / f"{name}.finished.{time.time_ns()}").touch()

kinds.HANDLERS["render-catch"] = kinds.HANDLERS["align"] = "sitecustomize.noted"
"""


def until(condition, seconds=240):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return result


def free_ports(names):
    with ExitStack() as probes:
        bound = [probes.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in names]
        return {name: each.getsockname()[1] for name, each in zip(names, bound, strict=True)}


def descendants(pid):
    found = [pid]
    for parent in found:
        for file in Path(f"/proc/{parent}/task").glob("*/children"):
            with suppress(OSError):
                found += map(int, file.read_text().split())
    return found


class Deployment:
    def __init__(self, folder):
        self.folder, self.processes = folder, {}
        self.ports = free_ports(["8000", "5432", "6379", "2020", "http", "https"])
        self.user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
        self.authority = folder / "certificates/caddy/pki/authorities/local/root.crt"
        self.site = folder / "site"
        self.site.mkdir()
        (self.site / "sitecustomize.py").write_text(SITE)
        options = "local_certs\ndefault_bind 127.0.0.1\nhttp_port {http}\nhttps_port {https}"
        secret = ["KINESPHERE_SECRET_KEY", "POSTGRES_PASSWORD", "REDIS_PASSWORD"]
        self.secrets = {
            name: secrets.token_hex(32) for name in [*secret, "KINESPHERE_METRICS_TOKEN"]
        }
        self.dotenv = {
            **self.secrets,
            "KINESPHERE_HOST": "localhost",
            "SERVICES_HOST": "127.0.0.1",
            "PROXY_OPTIONS": options.format(**self.ports),
        }
        programs = [Path(sys.executable).parent, _postgres_folder(), os.environ["PATH"]]
        # What the images and the containers' network would give.
        self.image = {
            "PATH": os.pathsep.join(map(str, programs)),
            "HOME": str(folder),
            "PYTHONPATH": str(self.site),
            "KINESPHERE_HOME": str(folder / "data"),
            "KINESPHERE_WORKER_NICENESS": "0",
            "PGDATA": str(folder / "postgres" / "data"),
            "PROXY_UPSTREAM": f"127.0.0.1:{self.ports['8000']}",
            "PROXY_HEALTH_PORT": str(self.ports["2020"]),
            "XDG_DATA_HOME": str(folder / "certificates"),
        }

    def _local(self, text):
        def variable(match):
            return self.dotenv[match[1]] if match[2] == "?" else self.dotenv.get(match[1], match[3])

        text = re.sub(r"\b(8000|5432|6379|2020)\b", lambda port: str(self.ports[port[0]]), text)
        text = text.replace("0.0.0.0", "127.0.0.1").replace("/etc/caddy", str(ROOT / "deploy"))
        return re.sub(r"\$\{(\w+):([?-])(.*?)}", variable, text)

    def environment(self, name):
        given = {key: self._local(value) for key, value in SERVICES[name]["environment"].items()}
        return {**self.image, **given}

    def _options(self, name):
        user = self.user if name == "postgres" else None
        return {"env": self.environment(name), "cwd": self.folder, "user": user, "text": True}

    def execute(self, name, *command, **more):
        return subprocess.run(
            command, capture_output=True, timeout=120, **self._options(name), **more
        )

    def create_database(self):
        """As the image's entry point does."""
        own = self.folder / "postgres"
        own.mkdir()
        (own / "password").write_text(self.secrets["POSTGRES_PASSWORD"])
        if self.user:
            shutil.chown(own, self.user)
        account = ["-U", "kinesphere", "-A", "scram-sha-256", f"--pwfile={own}/password"]
        self.execute("postgres", "initdb", *account, "-E", "UTF8", "--no-sync", check=True)
        create = "CREATE DATABASE kinesphere"
        self.execute("postgres", "postgres", "--single", "postgres", input=create, check=True)

    def start(self, *names):
        for name in names:
            loopback = {
                "postgres": ["-h", "127.0.0.1", "-p", str(self.ports["5432"]), "-k", ""],
                "redis": ["--bind", "127.0.0.1"],
            }
            command = [*map(self._local, SERVICES[name]["command"]), *loopback.get(name, [])]
            with (self.folder / f"{name}.log").open("a") as log:
                self.processes[name] = subprocess.Popen(
                    command, stdout=log, stderr=log, start_new_session=True, **self._options(name)
                )

    def kill(self, name):
        """All its processes at once, as when its container is killed."""
        process = self.processes.pop(name)
        for pid in descendants(process.pid):
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        process.wait()

    def stop(self):
        for name in list(self.processes)[::-1]:
            if name == "postgres":  # killed, it would leave its shared memory behind
                self.processes[name].send_signal(signal.SIGQUIT)
                self.processes.pop(name).wait()
            else:
                self.kill(name)

    def healthy(self, name):
        _, *command = SERVICES[name]["healthcheck"]["test"]
        return self.execute(name, *map(self._local, command)).returncode == 0

    def log(self, name):
        return (self.folder / f"{name}.log").read_text()

    def python(self, code):
        """What the code prints, as JSON."""
        start = "from kinesphere import startup; startup.load()\n"
        done = self.execute("web", "python", "-c", start + code)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    def connect(self):
        trust = ssl.create_default_context(cafile=self.authority)
        return HTTPSConnection("localhost", self.ports["https"], timeout=60, context=trust)

    def answers(self):
        with suppress(OSError):
            return self.request("GET", "/metrics").status == 404

    def request(self, method, path, body=None, **headers):
        connection = self.connect()
        try:
            connection.request(
                method, path, body, {k.replace("_", "-"): v for k, v in headers.items()}
            )
            response = connection.getresponse()
            response.body = response.read()
            return response
        finally:
            connection.close()


@contextmanager
def deployed():
    needed = ["caddy", "curl", "redis-server"]
    if not (all(map(shutil.which, needed)) and Path("/usr/lib/postgresql").exists()):
        unavailable("this needs Debian's caddy, curl, postgresql and redis-server")
    # Outside pytest's own folder, which PostgreSQL's user cannot enter.
    with TemporaryDirectory(prefix="kinesphere-", dir="/tmp") as folder:
        Path(folder).chmod(0o711)
        deployment = Deployment(Path(folder))
        try:
            yield deployment
        finally:
            deployment.stop()
            for log in Path(folder).glob("*.log"):
                print(log.name, log.read_text(), sep="\n")
