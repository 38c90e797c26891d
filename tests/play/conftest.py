import json
import threading
import urllib.error
import urllib.request

import pytest

from chronosim.commands.play import TableFlags, open_table


class Client:
    """Sends orders as the page does, and keeps all that came back."""

    def __init__(self, server):
        self.server, self.sitting = server, getattr(server, "sitting", None)
        self.origin = f"http://127.0.0.1:{server.port}"
        self.state, self.seat = {"version": None}, None

    def request(self, path, body=None, token=None, **headers):
        address = f"{self.origin}{path}?token={self.server.token if token is None else token}"
        request = urllib.request.Request(address, body, headers)
        try:
            with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as response:
                return response.status, response.read().decode()
        except urllib.error.HTTPError as error:
            with error:
                return error.code, error.read().decode()

    def send(self, name, text="", **changes):
        order = {"version": self.state["version"], "seat": self.seat, "text": text} | changes
        status, body = self.request(f"/{name}", json.dumps(order).encode(), Origin=self.origin)
        assert status == 200, body
        answer = json.loads(body)
        self.state = answer.get("state", self.state)
        self.seat = self.state["seat"]
        return answer


@pytest.fixture
def serve(tmp_path, monkeypatch):
    """Runs a server in a thread until the test ends, and gives a client of it."""
    monkeypatch.chdir(tmp_path)
    opened = []

    def serve(server):
        opened.append((server, threading.Thread(target=server.serve)))
        opened[-1][1].start()
        return Client(server)

    yield serve
    for server, thread in opened:
        server.stop()
        thread.join()


@pytest.fixture
def sit(serve, tmp_path):
    """Opens a table with the flags of `play`, or on a record, and gives a client of it."""

    def sit(record=None, **flags):
        if record is not None:
            (tmp_path / "start.txt").write_text(record, encoding="utf-8")
            flags |= {"resume": True, "out": tmp_path / "start.txt"}
        client = serve(open_table(TableFlags(**flags)))
        client.send("state")
        return client

    return sit
