#!/usr/bin/env python3
"""browse.py PAGE: opens it in headless Chromium, light and dark, and prints what it saw as JSON.

It leaves light.png and dark.png in the current folder.
"""

import base64
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

SURVEY = """({
  text: document.body.innerText,
  title: document.title,
  tags: [...new Set([...document.querySelectorAll('*')].map(e => e.localName))],
  charts: [...document.querySelectorAll('svg')].map(e => e.getAttribute('aria-label')),
  paper: getComputedStyle(document.body).backgroundColor,
  ink: getComputedStyle(document.body).color,
  overflow: document.documentElement.scrollWidth - document.documentElement.clientWidth,
})"""
FLAGS = [
    "--headless",
    "--no-sandbox",
    "--disable-gpu",
    "--disable-background-networking",
    "--disable-component-update",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--remote-debugging-pipe",
]


class Browser:
    """Speaks the DevTools protocol on descriptors 3 and 4, where each message ends with a NUL."""

    def __init__(self, profile: str) -> None:
        self.process = subprocess.Popen(
            ["sh", "-c", 'exec chromium "$@" 3<&0 4>&1 >&2', "sh", *FLAGS, profile],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        assert self.process.stdin and self.process.stdout
        self.pipes = (self.process.stdin.fileno(), self.process.stdout.fileno())
        self.unread = b""
        self.events: list[dict[str, Any]] = []
        self.session: dict[str, str] = {}

    def receive(self) -> dict[str, Any]:
        while b"\0" not in self.unread:
            more = os.read(self.pipes[1], 1 << 20)
            if not more:
                sys.exit("Chromium ended early")
            self.unread += more
        text, self.unread = self.unread.split(b"\0", 1)
        message: dict[str, Any] = json.loads(text)
        if "method" in message:
            self.events.append(message)
        return message

    def call(self, method: str, **params: object) -> Any:
        request = {"id": 1, "method": method, "params": params, **self.session}
        os.write(self.pipes[0], json.dumps(request).encode() + b"\0")
        while "id" not in (answer := self.receive()):
            pass
        return answer["result"]

    def heard(self, method: str) -> list[Any]:
        return [event["params"] for event in self.events if event["method"] == method]

    def visit(self, page: Path, scheme: str) -> Any:
        self.events.clear()
        feature = {"name": "prefers-color-scheme", "value": scheme}
        self.call("Emulation.setEmulatedMedia", features=[feature])
        self.call("Page.navigate", url=page.as_uri())
        while not self.heard("Page.loadEventFired"):
            self.receive()
        seen = self.call("Runtime.evaluate", expression=SURVEY, returnByValue=True)
        size = self.call("Page.getLayoutMetrics")["cssContentSize"]
        shot = self.call(
            "Page.captureScreenshot", captureBeyondViewport=True, clip=size | {"scale": 1}
        )
        Path(f"{scheme}.png").write_bytes(base64.b64decode(shot["data"]))
        urls = [sent["request"]["url"] for sent in self.heard("Network.requestWillBeSent")]
        kinds = ("Log.entryAdded", "Runtime.consoleAPICalled", "Runtime.exceptionThrown")
        return seen["result"]["value"] | {
            "loads": [url for url in urls if url != page.as_uri()],
            "console": [entry for kind in kinds for entry in self.heard(kind)],
        }


def main() -> None:
    page = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        browser = Browser(f"--user-data-dir={profile}")
        try:
            tab = browser.call("Target.createTarget", url="about:blank")
            browser.session = browser.call("Target.attachToTarget", flatten=True, **tab)
            for domain in ("Page", "Network", "Log", "Runtime"):
                browser.call(f"{domain}.enable")
            print(json.dumps({scheme: browser.visit(page, scheme) for scheme in ("light", "dark")}))
        finally:
            browser.process.terminate()
            browser.process.wait()


if __name__ == "__main__":
    main()
