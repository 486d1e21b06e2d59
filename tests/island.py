"""A network of a test's own, where public names and addresses lead only to its servers."""

import functools
import ipaddress
import os
import socket
import struct
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

import pytest

UNSHARE = ["unshare", "--map-root-user", "--net", "--mount"]
PUBLIC = "11.0.0.1"
NO_SUCH_NAME, SERVER_FAILURE = 3, 2


def on_island(test):
    """Runs test(folder) in new namespaces, with nothing but loopback and PUBLIC."""

    def outside(tmp_path):
        if subprocess.run([*UNSHARE, "true"], capture_output=True).returncode:
            pytest.skip("cannot make a network namespace")
        command = [sys.executable, "-B", __file__, test.__module__, test.__name__, tmp_path]
        done = subprocess.run([*UNSHARE, *command], capture_output=True, text=True, timeout=300)
        assert done.returncode == 0, done.stderr

    outside.inside = test
    return outside


def add_interface():
    """WebRTC sends nothing unless there is a route besides loopback. This one leads nowhere."""
    for command in [
        "link add near type veth peer name far",
        "address add 11.0.1.1/24 dev near",
        "link set near up",
        "link set far up",
        "route add default dev near",
    ]:
        subprocess.run(["ip", *command.split()], capture_output=True)


def answer(query, names):
    """Gives A records alone. A name's value is its addresses, or a response code."""
    labels, at = [], 12
    while query[at]:
        labels.append(query[at + 1 : at + 1 + query[at]].decode())
        at += query[at] + 1
    found = names.get(".".join(labels), NO_SUCH_NAME)
    code = found if isinstance(found, int) else 0
    addresses = found if not code and query[at + 1 : at + 3] == b"\0\1" else []
    records = b"".join(
        b"\xc0\x0c" + struct.pack("!HHIH", 1, 1, 0, 4) + ipaddress.ip_address(address).packed
        for address in addresses
    )
    counts = struct.pack("!HHHHH", 0x8180 | code, 1, len(addresses), 0, 0)
    return query[:2] + counts + query[12 : at + 5] + records


def serve_names(names):
    """Starts the island's name server. A name whose value is None gets no answer."""
    listener = socket.socket(type=socket.SOCK_DGRAM)
    listener.bind(("127.0.0.1", 53))
    silent = [name.split(".")[0].encode() for name, value in names.items() if value is None]

    def serve():
        for query, sender in iter(functools.partial(listener.recvfrom, 512), None):
            if not any(name in query for name in silent):
                listener.sendto(answer(query, names), sender)

    threading.Thread(target=serve, daemon=True).start()


if __name__ == "__main__":
    module, name, folder = sys.argv[1:]
    os.environ["PATH"] += ":/usr/sbin:/sbin"
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    subprocess.run(["ip", "address", "add", PUBLIC, "dev", "lo"], check=True)
    for path, text in [("resolv.conf", "nameserver 127.0.0.1"), ("nsswitch.conf", "hosts: dns")]:
        with tempfile.NamedTemporaryFile("w", dir=folder, delete=False) as file:
            print(text, file=file)
        subprocess.run(["mount", "--bind", file.name, f"/etc/{path}"], check=True)
    getattr(__import__(module), name).inside(Path(folder))
