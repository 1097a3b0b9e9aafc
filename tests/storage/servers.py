"""A web server on loopback that fails as told. Like many, it serves no ranges."""

import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

CUT = "cut"


@contextmanager
def web_server(body):
    """`faults` are the next answers: a status, or CUT. After them, `status` is the answer."""
    state = SimpleNamespace(body=body, faults=[], status=200, requests=[])

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            state.requests.append(self.path)
            fault = state.faults.pop(0) if state.faults else state.status
            body = state.body if fault in (200, CUT) else b""
            self.send_response(200 if fault == CUT else fault)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body[: len(body) // 2] if fault == CUT else body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        state.url = f"http://127.0.0.1:{server.server_port}"
        try:
            yield state
        finally:
            server.shutdown()
