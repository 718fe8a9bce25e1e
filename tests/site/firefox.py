"""Driving an ordinary Firefox by its Marionette protocol. Playwright needs a build of its own."""

import json
import socket
import subprocess
import time
from contextlib import contextmanager

from tools.lab import PATIENCE_MS

CONTROL, ENTER, TAB = "\ue009", "\ue007", "\ue004"
PREFERENCES = {
    "marionette.port": 0,  # Any free one.
    "network.proxy.type": 0,
    "network.dns.disabled": True,  # So that Firefox's own services reach no other host.
    "toolkit.legacyUserProfileCustomizations.stylesheets": True,
}
NO_MINIMUM_WIDTH = ":root, #navigator-toolbox * { min-width: 0 !important }"


def until(find):
    deadline = time.monotonic() + PATIENCE_MS / 1000
    while not (found := find()):
        assert time.monotonic() < deadline, "It did not happen in time."
        time.sleep(0.1)
    return found


class Firefox:
    def __init__(self, stream):
        self._stream = stream
        self._receive()
        self.send("NewSession", timeouts={"implicit": PATIENCE_MS})

    def send(self, command, **parameters):
        message = json.dumps([0, 0, f"WebDriver:{command}", parameters]).encode()
        self._stream.write(b"%d:%s" % (len(message), message))
        self._stream.flush()
        _, _, error, result = self._receive()
        assert not error, error["message"]
        return result.get("value", result) if isinstance(result, dict) else result

    def _receive(self):
        length = b""
        while (digit := self._stream.read(1)) not in b":":
            length += digit
        return json.loads(self._stream.read(int(length)))

    def goto(self, address):
        self.send("Navigate", url=address)

    def evaluate(self, expression, *arguments):
        return self.send("ExecuteScript", script=f"return {expression}", args=arguments)

    def find(self, selector):
        """Wait for an element, bring it to the middle of the window, and return its ID."""
        element = self.send("FindElement", using="css selector", value=selector)
        self.evaluate(
            "arguments[0].scrollIntoView({block: 'center', behavior: 'instant'})", element
        )
        return next(iter(element.values()))

    def click(self, selector):
        self.send("ElementClick", id=self.find(selector))

    def type(self, selector, keys):
        self.send("ElementSendKeys", id=self.find(selector), text=keys)

    def replace(self, selector, text):
        """Click in an editor, select all of its text, and type over it."""
        self.click(selector)
        strokes = [("keyDown", CONTROL), ("keyDown", "a"), ("keyUp", "a"), ("keyUp", CONTROL)]
        strokes += [(kind, key) for key in text for kind in ("keyDown", "keyUp")]
        actions = [{"type": kind, "value": key} for kind, key in strokes]
        self.send("PerformActions", actions=[{"type": "key", "id": "keys", "actions": actions}])

    def text(self, selector):
        return self.evaluate("document.querySelector(arguments[0])?.textContent ?? ''", selector)

    def wait_for(self, selector, text):
        until(lambda: text in self.text(selector))

    def switch_to(self, tab=None):
        """Go to a tab, or else to a new one, and return the one that was left."""
        left = self.send("GetWindowHandle")
        self.send("SwitchToWindow", handle=tab or self.send("NewWindow", type="tab")["handle"])
        return left


@contextmanager
def firefox(executable, profile):
    """Start Firefox at a phone's width, with the profile in this folder."""
    lines = (f"user_pref({json.dumps(k)}, {json.dumps(v)});\n" for k, v in PREFERENCES.items())
    (profile / "chrome").mkdir(parents=True, exist_ok=True)
    (profile / "chrome" / "userChrome.css").write_text(NO_MINIMUM_WIDTH)
    (profile / "user.js").write_text("".join(lines))
    (port_file := profile / "MarionetteActivePort").unlink(missing_ok=True)
    command = [executable, "--headless", "--marionette", "--no-remote", "--profile", profile]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            port = until(lambda: port_file.exists() and port_file.read_text())
            with socket.create_connection(("127.0.0.1", int(port))) as connection:
                browser = Firefox(connection.makefile("rwb"))
                browser.send("SetWindowRect", width=375, height=820)
                yield browser
        finally:
            process.terminate()
