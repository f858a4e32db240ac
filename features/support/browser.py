"""Headless Chromium, driven through a pair of pipes. It opens files, and reaches no network."""

import base64
import itertools
import json
import os
import select
import shutil
import signal
import subprocess
import tempfile

from .waiting import DEADLINE

PROGRAM = shutil.which("chromium")
FLAGS = [
    "--headless",
    "--remote-debugging-pipe",
    "--no-first-run",
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--disable-extensions",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-sandbox",  # Its sandbox does not start for root, nor in a chroot.
]


class Browser:
    def __init__(self):
        self._home = tempfile.TemporaryDirectory(prefix="ql-browser-", ignore_cleanup_errors=True)
        home = self._home.name
        # It reads descriptor 3 and writes descriptor 4.
        shell = ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh"]
        self._process = subprocess.Popen(
            [*shell, PROGRAM, *FLAGS, f"--user-data-dir={home}", "about:blank"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={"HOME": home, "TMPDIR": home, "PATH": os.environ["PATH"]},
            start_new_session=True,
        )
        self._ids, self._unread, self._events, self._session = itertools.count(1), b"", [], {}
        target = self._call("Target.createTarget", url="about:blank")
        self._session = self._call("Target.attachToTarget", flatten=True, **target)
        self._call("Page.enable")
        self._call("Network.enable")

    def open(self, path, width=1200, heed_policy=True):
        """Returns each address that the page asked for."""
        size = {"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": False}
        self._call("Emulation.setDeviceMetricsOverride", **size)
        self._call("Page.setBypassCSP", enabled=not heed_policy)
        self._events.clear()
        self._call("Page.navigate", url=path.as_uri())
        while not self._seen("Page.loadEventFired"):
            self._events.append(self._receive())
        return [event["request"]["url"] for event in self._seen("Network.requestWillBeSent")]

    def each(self, selector, expression="e.textContent"):
        """The value of a JavaScript expression for each element `e` that the selector finds."""
        script = f"[...document.querySelectorAll({json.dumps(selector)})].map(e => {expression})"
        answer = self._call("Runtime.evaluate", expression=script, returnByValue=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"]["value"]

    def picture(self, down_to):
        """A PNG of the page, from its top to a little below the element with that selector."""
        ((width, bottom),) = self.each(down_to, "[innerWidth, e.offsetTop + e.offsetHeight]")
        clip = {"x": 0, "y": 0, "width": width, "height": bottom + 14, "scale": 1}
        shot = self._call("Page.captureScreenshot", clip=clip, captureBeyondViewport=True)
        return base64.b64decode(shot["data"])

    def pdf(self):
        return base64.b64decode(self._call("Page.printToPDF")["data"])

    def close(self):
        os.killpg(self._process.pid, signal.SIGKILL)
        self._process.communicate()
        self._home.cleanup()

    def _seen(self, method):
        return [event["params"] for event in self._events if event.get("method") == method]

    def _call(self, method, **params):
        request = {"id": next(self._ids), "method": method, "params": params, **self._session}
        self._process.stdin.write(json.dumps(request).encode() + b"\0")
        self._process.stdin.flush()
        while (message := self._receive()).get("id") != request["id"]:
            self._events.append(message)
        assert "error" not in message, f"{method}: {message}"
        return message["result"]

    def _receive(self):
        while b"\0" not in self._unread:
            assert select.select([self._process.stdout], [], [], 3 * DEADLINE)[0], "Chromium hangs"
            more = os.read(self._process.stdout.fileno(), 1 << 20)
            assert more, "Chromium has ended"
            self._unread += more
        message, _, self._unread = self._unread.partition(b"\0")
        return json.loads(message)
