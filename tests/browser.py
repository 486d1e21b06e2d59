"""Headless Chromium, driven over its DevTools pipe."""

import json
import os
import select
import shutil
import signal
import time

PATIENCE = 120
FLAGS = [
    "--headless",
    "--no-sandbox",
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--disable-background-networking",
    "--disable-component-update",
    "--no-first-run",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--remote-debugging-pipe",
]


class Browser:
    """One tab. `events` holds all that has happened in it since the last open()."""

    def __init__(self, folder):
        theirs_in, self.out = os.pipe()
        self.into, theirs_out = os.pipe()
        actions = [
            (os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0),
            (os.POSIX_SPAWN_DUP2, 1, 2),
            # By way of spare numbers, since either pipe may already be 3 or 4.
            (os.POSIX_SPAWN_DUP2, theirs_in, 200),
            (os.POSIX_SPAWN_DUP2, theirs_out, 4),
            (os.POSIX_SPAWN_DUP2, 200, 3),
        ]
        command = [shutil.which("chromium"), *FLAGS, f"--user-data-dir={folder}", "about:blank"]
        self.pid = os.posix_spawn(
            command[0], command, os.environ, file_actions=actions, setsid=True
        )
        os.close(theirs_in)
        os.close(theirs_out)
        self.pending, self.events, self.count, self.session = b"", [], 0, {}
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Network", "Runtime", "Log"):
            self.call(f"{domain}.enable")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        os.killpg(self.pid, signal.SIGKILL)
        os.waitpid(self.pid, 0)
        os.close(self.out)
        os.close(self.into)

    def send(self, method, **params):
        self.count += 1
        message = {"id": self.count, "method": method, "params": params} | self.session
        os.write(self.out, json.dumps(message).encode() + b"\0")
        return self.count

    def receive(self):
        while b"\0" not in self.pending:
            assert select.select([self.into], [], [], PATIENCE)[0], "Chromium does not answer"
            more = os.read(self.into, 1 << 20)
            assert more, "Chromium has ended"
            self.pending += more
        text, _, self.pending = self.pending.partition(b"\0")
        message = json.loads(text)
        if "method" in message:
            self.events.append(message)
        if message.get("method") == "Page.javascriptDialogOpening":
            self.send("Page.handleJavaScriptDialog", accept=True)
        return message

    def call(self, method, **params):
        number = self.send(method, **params)
        while (reply := self.receive()).get("id") != number:
            pass
        assert "error" not in reply, reply
        return reply["result"]

    def seen(self, method):
        return [event["params"] for event in self.events if event["method"] == method]

    def open(self, path, width=1280, height=800, scheme="light", scale=1):
        metrics = {"width": width, "height": height, "deviceScaleFactor": scale}
        self.call("Emulation.setDeviceMetricsOverride", mobile=False, **metrics)
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        self.call("Emulation.setEmulatedMedia", features=features)
        self.events.clear()
        self.path = path
        self.call("Page.navigate", url=path.as_uri())
        self.until(lambda: self.js("0") == 0 and self.seen("Page.loadEventFired"))

    def js(self, expression):
        reply = self.call(
            "Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True
        )
        assert "exceptionDetails" not in reply, reply
        return reply["result"].get("value")

    def until(self, condition):
        """Waits for a function, or an expression of the page, to give something true."""
        deadline = time.monotonic() + PATIENCE
        while not (condition() if callable(condition) else self.js(condition)):
            assert time.monotonic() < deadline, f"still false: {condition}"
            time.sleep(0.02)

    def each(self, selector, expression="e.textContent"):
        """The expression's value for each element `e` that matches and is displayed."""
        found = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return self.js(f"{found}.filter(e => e.checkVisibility()).map(e => {expression})")

    def click(self, selector):
        """With the mouse, so that whatever lies on top gets the click."""
        x, y = self.js(f"""(e => {{
            e.scrollIntoView({{block: 'nearest'}});
            const box = e.getClientRects()[0];
            return [box.x + box.width / 2, box.y + box.height / 2];
        }})(document.querySelector({json.dumps(selector)}))""")
        for kind in ("mousePressed", "mouseReleased"):
            self.call("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1)

    def press(self, *keys):
        for key in keys:
            text = {"text": key} if len(key) == 1 else {}
            self.call("Input.dispatchKeyEvent", type="keyDown", key=key, **text)
            self.call("Input.dispatchKeyEvent", type="keyUp", key=key)

    def requests(self):
        return [sent["request"]["url"] for sent in self.seen("Network.requestWillBeSent")]

    def errors(self):
        """Uncaught exceptions, and what the console was told, such as breaches of the policy."""
        return self.seen("Runtime.exceptionThrown") + self.seen("Log.entryAdded")
