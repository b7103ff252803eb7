"""A chat server on loopback, in place of a language model's."""

import json
import re
import sys
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "sk-stand-in-0123456789"
TOKENS_IN, TOKENS_OUT = 90, 10


def legal_in(prompt):
    (line,) = re.findall(r"(?m)^Legal actions: (.*)$", prompt)
    return line.split(", ")


def first_legal(prompt):
    return f"The first will do.\n```json\n{json.dumps({'action': legal_in(prompt)[0]})}\n```"


def completion(content, finish="stop", usage=None, **message):
    usage = usage or {"prompt_tokens": TOKENS_IN, "completion_tokens": TOKENS_OUT}
    choice = {"finish_reason": finish, "message": {"content": content, **message}}
    return {"model": "tiny-2027-01", "choices": [choice], "usage": usage}


class StandIn(ThreadingHTTPServer):
    """`reply` takes a prompt, and gives the model's words, an HTTP status, a whole body, or a
    status and a body."""

    request_queue_size = 64

    def __init__(self, reply, key=KEY):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.reply, self.key, self.requests, self.headers = reply, key, [], []
        self.address = address = f"http://127.0.0.1:{self.server_port}/v1"
        self.variables = {
            "OPENAI_BASE_URL": address,
            "OPENAI_API_KEY": KEY,
            "no_proxy": "127.0.0.1",
        }

    def handle_error(self, request, client_address):
        """A caller that has given up is no error."""
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)

    @property
    def prompts(self):
        return [request["messages"][-1]["content"] for request in self.requests]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request)
        known = self.headers["Authorization"] == f"Bearer {self.server.key}"
        self.server.headers.append(str(self.headers))
        said = self.server.reply(request["messages"][-1]["content"]) if known else 401
        if isinstance(said, int):
            status, body = said, {"error": {"message": f"no, {self.headers['Authorization']}"}}
        elif isinstance(said, tuple):
            status, body = said
        else:
            status, body = 200, completion(said) if isinstance(said, str) else said
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Retry-After", "0.01")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass


@contextmanager
def stand_in(reply=first_legal, key=KEY):
    with StandIn(reply, key) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()
