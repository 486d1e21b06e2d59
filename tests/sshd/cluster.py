"""Workers in network namespaces of their own, each behind a real sshd.

A fourth namespace, the hub, holds the coordinator and the sources' hosts, so that nothing is added
to this machine's own network and nothing can leave.
"""

import contextlib
import ctypes
import os
import shlex
import shutil
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

SSHD = shutil.which("sshd", path=f"{os.environ['PATH']}:/usr/sbin")
CLONE_NEWNET = 0x40000000


def ip(*words):
    return subprocess.run(["ip", *words], check=True, capture_output=True, text=True).stdout


class Cluster:
    def __init__(self, folder):
        self.folder = folder
        self.hub = f"cite-test-{os.getpid()}"
        self.namespaces, self.daemons = [], {}
        self.env = {"PARALLEL_SSH": f"ssh -F {folder}/ssh_config", "PARALLEL_HOME": folder}

    def add_namespace(self, name):
        ip("netns", "add", name)
        self.namespaces.append(name)
        ip("-n", name, "link", "set", "lo", "up")

    def set_up(self):
        if os.geteuid() or not all(map(shutil.which, (SSHD or "sshd", "ip", "parallel", "rsync"))):
            pytest.skip("needs root, and what tests/sshd/setup installs")
        try:
            self.add_namespace(self.hub)
        except subprocess.CalledProcessError:
            pytest.skip("network namespaces cannot be made here")
        key = self.folder / "key"
        subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key], check=True)
        (self.folder / "known_hosts").write_text(f"* {key.with_suffix('.pub').read_text()}")
        (self.folder / "ssh_config").write_text(
            f"IdentityFile {key}\nIdentitiesOnly yes\n"
            f"UserKnownHostsFile {self.folder}/known_hosts\n"
            "BatchMode yes\nKexAlgorithms curve25519-sha256\n"
        )

    def add_worker(self, number, env):
        """Returns its address. Its sessions have `env`, and nothing of this user's own set-up."""
        name, link, address = f"{self.hub}-{number}", f"to{number}", f"10.0.{number}.2"
        self.add_namespace(name)
        ip("-n", self.hub, "link", "add", link, "type", "veth", "peer", "eth0", "netns", name)
        for namespace, device, end in ((self.hub, link, 1), (name, "eth0", 2)):
            ip("-n", namespace, "address", "add", f"10.0.{number}.{end}/24", "dev", device)
            ip("-n", namespace, "link", "set", device, "up")
        ip("-n", name, "route", "add", "default", "via", f"10.0.{number}.1")

        home = self.folder / address
        home.mkdir()
        (home / "passwd").write_text(f"root:*:0:0::{home}:/bin/sh\nsshd:*:999:999::/:/bin/false\n")
        variables = " ".join(f'"{key}={value}"' for key, value in env.items())
        (home / "sshd_config").write_text(
            f"HostKey {self.folder}/key\nAuthorizedKeysFile {self.folder}/key.pub\nStrictModes no\n"
            f"PasswordAuthentication no\nPidFile none\nSetEnv {variables}\n"
        )
        self.daemons[address] = (name, None)
        self.boot(address)
        return address

    def boot(self, address):
        name, _ = self.daemons[address]
        home = shlex.quote(str(self.folder / address))
        # These mounts are seen only inside `ip netns exec`.
        script = (
            f"mount -t tmpfs tmpfs /run; mkdir /run/sshd; mount --bind {home}/passwd /etc/passwd"
        )
        script += f"; exec {SSHD} -D -f {home}/sshd_config -E {home}/log"
        daemon = subprocess.Popen(["ip", "netns", "exec", name, "sh", "-ec", script])
        self.daemons[address] = (name, daemon)
        while not ip("netns", "exec", name, "ss", "-Hltn"):
            assert daemon.poll() is None, (self.folder / address / "log").read_text()
            time.sleep(0.02)

    def kill(self, address):
        """Ends its sshd and all that has been started through that."""
        name, daemon = self.daemons[address]
        while pids := ip("netns", "pids", name).split():
            for pid in pids:
                with contextlib.suppress(ProcessLookupError):
                    os.kill(int(pid), signal.SIGKILL)
        daemon.wait()

    def on_hub(self, address, make_server):
        """Gives the hub an address, and calls make_server(address) on a thread inside it."""

        def inside():
            with open(f"/run/netns/{self.hub}") as namespace:
                assert ctypes.CDLL(None).setns(namespace.fileno(), CLONE_NEWNET) == 0
            return make_server(address)

        ip("-n", self.hub, "address", "add", address, "dev", "lo")
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(inside).result()

    def command(self, *words):
        return ["ip", "netns", "exec", self.hub, *words]

    def tear_down(self):
        for address in self.daemons:
            self.kill(address)
        for name in self.namespaces:
            ip("netns", "delete", name)
