"""Many quick hosts on loopback, served by one thread."""

import asyncio
import os
import resource
import threading

HOSTS = 400


def serve(page_at, delay=0):
    """Starts the hosts, and returns their URLs. `page_at` gives the HTML for a path."""

    class Host(asyncio.Protocol):
        def connection_made(self, transport):
            self.transport = transport

        def data_received(self, request):
            page = page_at(request.split()[1])
            head = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nContent-Length: %d\r\n\r\n"
            loop.call_later(delay, self.transport.write, head % len(page) + page)

    os.environ["no_proxy"] = "127.0.0.0/8"
    resource.setrlimit(resource.RLIMIT_NOFILE, [resource.getrlimit(resource.RLIMIT_NOFILE)[1]] * 2)
    loop = asyncio.new_event_loop()
    addresses = [f"127.1.{n // 200}.{n % 200 + 1}" for n in range(HOSTS)]
    server = loop.run_until_complete(loop.create_server(Host, addresses, 0))
    threading.Thread(target=loop.run_forever, daemon=True).start()
    return ["http://{}:{}".format(*listener.getsockname()) for listener in server.sockets]
