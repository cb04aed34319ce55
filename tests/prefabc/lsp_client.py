"""Just enough of an editor to drive `prefabc lsp`."""
import json
import os
import queue
import subprocess
import threading

PATIENCE = 60
IS_UNDER_WINE = "PREFAB_UNDER_WINE" in os.environ
ABILITIES = {"textDocument": {
    "hover": {"contentFormat": ["markdown"]},
    "publishDiagnostics": {"relatedInformation": True},
    "documentSymbol": {"hierarchicalDocumentSymbolSupport": True},
    "rename": {"prepareSupport": True},
    "codeAction": {"codeActionLiteralSupport": {}}}}


def uri_of(path):
    return path.as_uri().replace("file://", "file:///Z:" if IS_UNDER_WINE else "file://")


def framed(message):
    body = json.dumps({"jsonrpc": "2.0", **message}).encode()
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


def position(text, offset):
    before = text[:offset]
    line = before[before.rfind("\n") + 1:]
    return {"line": before.count("\n"), "character": len(line.encode("utf-16-le")) // 2}


def offset_of(text, place):
    lines = text.split("\n")
    head = lines[place["line"]].encode("utf-16-le")[:2 * place["character"]].decode("utf-16-le")
    return sum(len(line) + 1 for line in lines[:place["line"]]) + len(head)


def covered(text, span):
    return text[offset_of(text, span["start"]):offset_of(text, span["end"])]


def edited(text, edits):
    spans = [(offset_of(text, one["range"]["start"]), number, offset_of(text, one["range"]["end"]),
              one["newText"]) for number, one in enumerate(edits)]
    for start, _, end, new in sorted(spans, reverse=True):
        text = text[:start] + new + text[end:]
    return text


class Client:
    def __init__(self, prefabc, root):
        self.root = root
        self.process = subprocess.Popen([prefabc, "lsp"], stdin=subprocess.PIPE,
                                        stdout=subprocess.PIPE)
        self.inbox = queue.Queue()
        self.notices = []
        self.diagnostics = {}
        self.last_id = 0
        self.reader = threading.Thread(target=self.read_all)
        self.reader.start()

    def read_all(self):
        """Anything on standard output but the protocol ends the messages."""
        output = self.process.stdout
        try:
            while header := output.readline():
                name, size = header.split(b": ")
                assert name == b"Content-Length" and output.readline() == b"\r\n"
                self.inbox.put(json.loads(output.read(int(size))))
        finally:
            self.inbox.put(None)

    def close(self):
        self.process.stdin.close()
        status = self.process.wait(PATIENCE)
        self.reader.join()
        self.process.stdout.close()
        return status

    def write(self, data):
        self.process.stdin.write(data)
        self.process.stdin.flush()

    def receive(self):
        message = self.inbox.get(timeout=PATIENCE)
        assert message is not None, "the server has gone"
        if "method" in message:
            self.notices.append(message)
        if message.get("method") == "textDocument/publishDiagnostics":
            self.diagnostics[message["params"]["uri"]] = message["params"]["diagnostics"]
        return message

    def reply(self):
        while "id" not in (message := self.receive()):
            pass
        return message

    def notify(self, method, **params):
        self.write(framed({"method": method, "params": params}))

    def call(self, method, **params):
        self.last_id += 1
        self.write(framed({"id": self.last_id, "method": method, "params": params}))
        reply = self.reply()
        assert reply["id"] == self.last_id, reply
        return reply

    def ask(self, method, **params):
        reply = self.call(method, **params)
        assert "result" in reply, reply
        return reply["result"]

    def start(self, abilities=ABILITIES):
        answer = self.ask("initialize", rootUri=uri_of(self.root), capabilities=abilities)
        self.notify("initialized")
        return answer["capabilities"]

    def document(self, name):
        return {"uri": uri_of(self.root / name)}

    def open(self, name, text):
        self.notify("textDocument/didOpen", textDocument={**self.document(name), "text": text})

    def change(self, name, text, **change):
        """The bytes of a change to the whole text, or to a `range` of it."""
        return framed({"method": "textDocument/didChange", "params": {
            "textDocument": self.document(name), "contentChanges": [{"text": text, **change}]}})

    def at(self, feature, name, place, **more):
        return self.ask("textDocument/" + feature, textDocument=self.document(name),
                        position=place, **more)

    def problems(self, name=None):
        """Those of one file or of all, once the server has caught up."""
        self.ask("workspace/symbol", query="~")
        if name:
            return self.diagnostics.get(self.document(name)["uri"], [])
        return [one for each in self.diagnostics.values() for one in each]
