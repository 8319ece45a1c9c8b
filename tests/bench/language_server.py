"""Times the language server's answers on the self-hosted compiler's sources, each straight after an edit."""

import json
import re
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

from measure import Figure
from peers import ROOT
from sessions import Json, frame

LIMIT_MS = 50
ROUNDS = 5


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
        self.server.stdin.write(frame(message))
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


def call_of_most_used_shared_function() -> tuple[Path, int]:
    """Return the largest file with such a call, and its offset. Its references span both self-hosted tools."""
    texts = {path: path.read_text() for path in sorted((ROOT / "bootstrap").glob("*/*.mu"))}
    shared = "".join(text for path, text in texts.items() if path.parent.name == "common")
    verbs = Counter(re.findall(r"^ +(\S+) ", "".join(texts.values()), re.M))
    name = max(re.findall(r"^fn (\S+)", shared, re.M), key=lambda name: verbs[name])
    callers = [path for path, text in texts.items() if path.parent.name == "mu" and f"  {name} " in text]
    largest = max(callers, key=lambda path: len(texts[path]))
    return largest, texts[largest].index(f"  {name} ") + len("  ")


def answers() -> Iterator[Figure]:
    path, offset = call_of_most_used_shared_function()
    with subprocess.Popen(["mu", "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        editor = Editor(server, path)
        call = editor.at(offset)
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
            yield Figure(name, editor.least_milliseconds(method, params), "ms", LIMIT_MS, f"in {path.name}")
