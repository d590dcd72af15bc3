import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request | {"headers": self.headers, "path": self.path})
        answer = self.server.answer(request)
        if answer is None:
            self.server.finished.wait(30)
            return
        status, body, headers = answer
        content = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(content), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *arguments):
        pass


class MockServer(ThreadingHTTPServer):
    """`answer(request)` gives (status, body, headers), or None to leave the client waiting."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.requests = []
        self.finished = threading.Event()
        self.answer = lambda request: self.completion("[]")

    def script(self, *answers):
        remaining = iter(answers)
        self.answer = lambda request: next(remaining)

    @staticmethod
    def completion(text, finish_reason="stop", prompt_tokens=1000):
        body = {"choices": [{"message": {"content": text}, "finish_reason": finish_reason}]}
        if prompt_tokens is not None:
            body["usage"] = {"prompt_tokens": prompt_tokens, "completion_tokens": 7}
        return 200, body, {}


@pytest.fixture
def server(monkeypatch):
    pytest.importorskip("openai")
    monkeypatch.delenv("LEGALCORE_LLM_KEY", raising=False)
    with MockServer() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.finished.set()
        server.shutdown()
