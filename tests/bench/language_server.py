"""Times the language server's answers on the self-hosted compiler's sources, each straight after an edit."""

import json
import os
import re
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from measure import Figure
from peers import ROOT

LIMIT_MS = 50
ROUNDS = 5

Json = dict[str, Any]


class Editor:
    """Has one file open in a server of its own."""

    def __init__(self, server: "subprocess.Popen[bytes]", path: Path) -> None:
        self.server, self.text, self.version = server, path.read_text(), 0
        self.document = {"uri": path.as_uri()}
        self.ask("initialize", {"capabilities": {}})
        opened = {**self.document, "languageId": "mu", "version": 0, "text": self.text}
        self.send({"method": "textDocument/didOpen", "params": {"textDocument": opened}})
        self.await_diagnostics()

    def send(self, message: Json) -> None:
        assert self.server.stdin
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.server.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self.server.stdin.flush()

    def receive(self, is_wanted: Callable[[Json], bool]) -> Json:
        assert self.server.stdout
        while True:
            length = int(self.server.stdout.readline().split(b":")[1])
            message: Json = json.loads(self.server.stdout.read(len("\r\n") + length))
            if is_wanted(message):
                return message

    def ask(self, method: str, params: Json) -> None:
        self.send({"id": 1, "method": method, "params": params})
        reply = self.receive(lambda message: "id" in message)
        if not reply.get("result"):
            sys.exit(f"no answer to {method}: {reply}")

    def await_diagnostics(self) -> None:
        report = self.receive(lambda message: message.get("params", {}).get("version") == self.version)
        if report["params"]["diagnostics"]:
            sys.exit(f"the sources have errors: {report}")

    def edit(self) -> None:
        """Add a blank line at the end, which also gives the formatter something to do."""
        self.version += 1
        changes = [{"text": self.text + "\n" * self.version}]
        params = {"textDocument": {**self.document, "version": self.version}, "contentChanges": changes}
        self.send({"method": "textDocument/didChange", "params": params})

    def at(self, offset: int) -> Json:
        before = self.text[:offset].split("\n")
        return {"textDocument": self.document, "position": {"line": len(before) - 1, "character": len(before[-1])}}

    def least_milliseconds(self, method: str | None, params: Json) -> float:
        """Time an edit and then a request, which may have to wait for the edit's diagnostics."""
        best = float("inf")
        for _ in range(ROUNDS):
            start = time.perf_counter()
            self.edit()
            self.await_diagnostics()
            if method:
                self.ask(f"textDocument/{method}", params)
            best = min(best, time.perf_counter() - start)
        return best * 1000


def most_used_shared_function(text: str) -> int:
    """Return the offset of a call. Its references span both self-hosted tools, and its start offers every verb."""
    shared = "".join(path.read_text() for path in sorted((ROOT / "bootstrap/common").glob("*.mu")))
    everything = "".join(path.read_text() for path in (ROOT / "bootstrap").glob("*/*.mu"))
    calls = [re.search(rf"^ +({re.escape(name)}) ", text, re.M) for name in re.findall(r"^fn (\S+)", shared, re.M)]
    return max(filter(None, calls), key=lambda call: everything.count(f" {call[1]} ")).start(1)


def answers() -> Iterator[Figure]:
    largest = max((ROOT / "bootstrap/mu").glob("*.mu"), key=lambda path: path.stat().st_size)
    environment = {**os.environ, "XDG_CACHE_HOME": str(Path.cwd())}
    with subprocess.Popen(["mu", "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment) as server:
        editor = Editor(server, largest)
        call = editor.at(most_used_shared_function(editor.text))
        questions: dict[str | None, Json] = {
            None: {},
            "definition": call,
            "references": {**call, "context": {"includeDeclaration": True}},
            "rename": {**call, "newName": "some-other-name"},
            "hover": call,
            "completion": call,
            "documentSymbol": call,
            "formatting": {**call, "options": {"tabSize": 2, "insertSpaces": True}},
        }
        for method, params in questions.items():
            name = f"mu lsp: an edit's diagnostics{f', then {method}' if method else ''}"
            yield Figure(name, editor.least_milliseconds(method, params), "ms", LIMIT_MS, f"in {largest.name}")
