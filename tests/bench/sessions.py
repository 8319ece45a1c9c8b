"""Editing sessions that are large in one direction. Each takes a folder and a size, and ends with a request."""

import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from shapes import each, mu_main

Json = dict[str, Any]
Session = Callable[[Path, int], list[Json]]
SHARED = "fn shared {\n}\n"


def frame(message: Json) -> bytes:
    body = json.dumps({"jsonrpc": "2.0", **message}).encode()
    return b"Content-Length: %d\r\n\r\n%b" % (len(body), body)


def write(folder: Path, session: Session, size: int) -> str:
    """Return the file that holds all that the editor says."""
    folder.mkdir()
    start: Json = {"id": 0, "method": "initialize", "params": {"capabilities": {}}}
    (folder / "session").write_bytes(b"".join(map(frame, [start, *session(folder, size)])))
    return str(folder / "session")


def require_answer(replies: Path, name: str) -> None:
    messages = [
        json.loads(part.partition(b"\r\n\r\n")[2]) for part in replies.read_bytes().split(b"Content-Length:")[1:]
    ]
    if not any(message.get("id") == 1 and message.get("result") for message in messages):
        sys.exit(f"the session of {name} got no answer")


def opening(path: Path, text: str) -> Json:
    document = {"uri": path.as_uri(), "languageId": "mu", "version": 0, "text": text}
    return {"method": "textDocument/didOpen", "params": {"textDocument": document}}


def asking(method: str, path: Path) -> Json:
    """Ask about the function that the file starts with."""
    params = {
        "textDocument": {"uri": path.as_uri()},
        "position": {"line": 0, "character": len("fn ")},
        "context": {"includeDeclaration": True},
        "newName": "renamed",
    }
    return {"id": 1, "method": f"textDocument/{method}", "params": params}


def edits(folder: Path, count: int) -> list[Json]:
    path = folder / "main.mu"
    starts = ({"line": line, "character": 0} for line in range(count, 0, -1))
    changes = [{"range": {"start": start, "end": start}, "text": "  "} for start in starts]
    params = {"textDocument": {"uri": path.as_uri(), "version": 1}, "contentChanges": changes}
    text = mu_main(each(count, "sum <- add @\n"))
    return [opening(path, text), {"method": "textDocument/didChange", "params": params}, asking("hover", path)]


def programs(folder: Path, count: int) -> list[Json]:
    (folder / "shared.mu").write_text(SHARED)
    for number in range(count):
        (folder / f"p{number}.mu").write_text(mu_main(""))
        (folder / f"p{number}-test.mu").write_text("fn test-it {\n  shared\n}\n")
    return [asking("references", folder / "shared.mu")]


def files(folder: Path, count: int) -> list[Json]:
    (folder / "main.mu").write_text(SHARED + mu_main(""))
    for number in range(count):
        (folder / f"part-{number}.mu").write_text(f"fn part-{number} {{\n  shared\n}}\n")
    return [asking("rename", folder / "main.mu")]


def callers(method: str) -> Session:
    def session(folder: Path, count: int) -> list[Json]:
        path = folder / "main.mu"
        return [opening(path, SHARED + each(count, "fn caller-@ {\nshared\n}\n") + mu_main("")), asking(method, path)]

    return session


ALL: dict[str, tuple[int, Session]] = {
    "edits in one change": (2000, edits),
    "programs in a folder": (50, programs),
    "files in a program": (200, files),
    "places to rename": (2000, callers("rename")),
    "symbols": (2000, callers("documentSymbol")),
    "lines to format": (2000, callers("formatting")),
}
