"""A client of `scree lsp`. In the texts that it is given, ¦ marks the cursor."""
import json
import os
import re
import subprocess
import textwrap
from pathlib import Path
from urllib.parse import unquote, urlparse

ROOT = Path(__file__).resolve().parents[2]
SCREE = os.environ.get("SCREE", str(ROOT / "build/bin/scree"))
SHIPPED = sorted(ROOT.glob("graphs/**/*.yaml"))
CAPABILITIES = {"textDocument": {"hover": {"contentFormat": ["markdown"]},
                                 "documentSymbol": {"hierarchicalDocumentSymbolSupport": True}}}


class Refused(Exception):
    def __init__(self, error):
        super().__init__(error["message"])
        self.code = error["code"]


def position_of(text, offset):
    lines = re.split("\r\n|\r|\n", text[:offset])
    return {"line": len(lines) - 1, "character": len(lines[-1].encode("utf-16-le")) // 2}


def offset_of(text, position):
    starts = [0] + [match.end() for match in re.finditer("\r\n|\r|\n", text)]
    start = starts[position["line"]]
    before = text[start:].encode("utf-16-le")[:2 * position["character"]].decode("utf-16-le")
    assert "\n" not in before, "the position is past its line's end"
    return start + len(before)


def text_in(text, span):
    return text[offset_of(text, span["start"]):offset_of(text, span["end"])]


def edited(text, edits):
    for edit in sorted(edits, key=lambda edit: -offset_of(text, edit["range"]["start"])):
        start, end = (offset_of(text, edit["range"][side]) for side in ("start", "end"))
        text = text[:start] + edit["newText"] + text[end:]
    return text


class Editor:
    def __init__(self, folder, *words, capabilities=CAPABILITIES, **options):
        self.folder = folder
        self.process = subprocess.Popen([SCREE, "lsp", *words], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.texts, self.published, self.shown = {}, {}, []
        self.name = self.cursor = None
        self.count = 0
        if capabilities is not None:
            self.server = self.ask("initialize", capabilities=capabilities, rootUri=folder.as_uri(),
                                   **options)
            self.tell("initialized")

    def write(self, data):
        self.process.stdin.write(data)
        self.process.stdin.flush()

    def send(self, body):
        self.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))

    def tell(self, method, **params):
        self.send(json.dumps({"jsonrpc": "2.0", "method": method, "params": params}).encode())

    def answer(self):
        while True:
            header = self.process.stdout.readline()
            assert header, f"the server ended with status {self.process.wait()}"
            assert self.process.stdout.readline() == b"\r\n"
            message = json.loads(self.process.stdout.read(int(header.removeprefix(b"Content-Length: "))))
            if "id" in message:
                return message
            if message["method"] == "window/showMessage":
                self.shown.append(message["params"]["message"])
            else:
                self.published[message["params"]["uri"]] = message["params"]["diagnostics"]

    def ask(self, method, **params):
        self.count += 1
        self.send(json.dumps({"jsonrpc": "2.0", "id": self.count, "method": method,
                              "params": params}).encode())
        answer = self.answer()
        assert answer["id"] == self.count
        if "error" in answer:
            raise Refused(answer["error"])
        return answer["result"]

    def uri(self, name=None):
        return (self.folder / (name or self.name)).as_uri()

    def name_of(self, uri):
        return os.path.relpath(unquote(urlparse(uri).path), self.folder)

    def text(self, name=None):
        name = name or self.name
        return self.texts[name] if name in self.texts else (self.folder / name).read_bytes().decode()

    def save(self, name, text):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text("scree: 1\n" + textwrap.dedent(text))

    def show(self, text, name="graph.yaml", whole=False):
        """Opens or changes a document. Unless it is `whole`, it is dedented and gets its first line."""
        text = text if whole else "scree: 1\n" + textwrap.dedent(text)
        self.cursor = position_of(text, text.index("¦")) if "¦" in text else None
        text = text.replace("¦", "")
        document = {"uri": self.uri(name), "version": self.count}
        if name in self.texts:
            self.tell("textDocument/didChange", textDocument=document, contentChanges=[{"text": text}])
        else:
            self.tell("textDocument/didOpen", textDocument={**document, "languageId": "yaml", "text": text})
        self.name, self.texts[name] = name, text
        return self

    def here(self, method, **params):
        return self.ask(f"textDocument/{method}", textDocument={"uri": self.uri()}, position=self.cursor,
                        **params)

    def problems(self, name=None):
        # An answer comes after all that the messages before it caused.
        self.send(b'{"jsonrpc": "2.0", "id": "wait", "method": "wait"}')
        assert self.answer()["id"] == "wait"
        return self.published[self.uri(name)]

    def fixes(self):
        everything = {"start": position_of("", 0), "end": position_of(self.text(), len(self.text()))}
        return self.here("codeAction", range=everything, context={"diagnostics": []})

    def completions(self):
        """By label, best first."""
        items = sorted(self.here("completion")["items"], key=lambda item: item["sortText"])
        return {item["label"]: item for item in items}

    def hover(self):
        found = self.here("hover")
        return found and found["contents"]["value"]

    def places(self, locations):
        """As (file, line from 1, text)."""
        return [(self.name_of(each["uri"]), each["range"]["start"]["line"] + 1,
                 text_in(self.text(self.name_of(each["uri"])), each["range"])) for each in locations]

    def renamed(self, name):
        """The new texts, by file."""
        changes = self.here("rename", newName=name)["changes"]
        return {self.name_of(uri): edited(self.text(self.name_of(uri)), edits)
                for uri, edits in changes.items()}
