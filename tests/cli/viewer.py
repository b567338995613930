"""`scree view` as its page speaks to it."""
import json
import subprocess
import time
from urllib.parse import urlsplit

import websocket


class Refused(Exception):
    pass


class Server:
    def __init__(self, scree, *words, **options):
        self.folder = scree.folder
        self.process = scree.start("view", *words, "--port", 0, stdout=subprocess.PIPE, **options)
        self.link = urlsplit(self.process.stdout.readline().strip())

    def socket(self, **options):
        return websocket.create_connection(f"ws://{self.link.netloc}/socket?{self.link.query}", timeout=60,
                                           skip_utf8_validation=True, **options)

    def tab(self):
        return Tab(self.socket())


class Tab:
    def __init__(self, socket):
        self.socket = socket
        self.latest = {}
        self.unread = []
        self.requests = 0

    def take(self):
        """Gives an answer, and keeps an event."""
        data = self.socket.recv()
        if isinstance(data, bytes):
            return {}
        message = json.loads(data)
        if "event" not in message:
            return message
        self.latest[message["event"]] = message
        self.unread.append(message)
        if message["event"] == "shown":
            self.socket.send('{"op": "ack"}')
        return {}

    def ask(self, op, **arguments):
        self.requests += 1
        self.socket.send(json.dumps({"id": self.requests, "op": op, **arguments}))
        while (answer := self.take()).get("id") != self.requests:
            pass
        if "error" in answer:
            raise Refused(answer["error"])
        return answer

    def wait(self, event, holds=lambda message: True):
        """The first of its kind that holds. Earlier ones of that kind are dropped."""
        deadline = time.monotonic() + 60
        while time.monotonic() < deadline:
            for message in [each for each in self.unread if each["event"] == event]:
                self.unread.remove(message)
                if holds(message):
                    return message
            self.take()
        raise TimeoutError(self.latest.get(event))

    def show(self, frame, node="", output="", **more):
        self.unread = [each for each in self.unread if each["event"] != "shown"]
        self.ask("show", frame=frame, node=node, output=output, **more)
        return self.wait("shown", lambda shown: shown["frame"] == frame
                         and (not shown["has_value"] or not node or shown["node"] == node))

    def value_becomes(self, summary):
        return self.wait("shown", lambda shown: shown["has_value"] and shown["summary"] == summary)

    def column(self, name, **arguments):
        table = self.ask("rows", **arguments)
        names = ["index"]
        for column in table["columns"]:
            names += [f"{column['name']}.{axis}" for axis in column["axes"]] or [column["name"]]
        return [row[names.index(name)] for row in table["rows"]]
