"""A model server on loopback that answers each turn with the next step of a script."""

from __future__ import annotations

import json
import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from testing.live.dialect import SUMMARY, Call, Dialect, Json


class ScriptedModel(ThreadingHTTPServer):
    def __init__(self, dialect: Dialect, steps: list[Json]) -> None:
        super().__init__(('127.0.0.1', 0), _Handler)
        self.url = f'http://127.0.0.1:{self.server_port}'
        self.requests: list[str] = []
        self.web_calls: list[str] = []
        self._dialect = dialect
        self._steps = iter(steps)
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def answer(self, request: Json) -> list[Json]:
        dialect, uid = self._dialect, os.urandom(6).hex()
        if not dialect.is_turn(request):
            return dialect.events(uid, None, SUMMARY)
        self.requests.append(dialect.news(request))
        step = next(self._steps, {'say': 'Done.'})
        if 'say' in step:
            return dialect.events(uid, None, step['say'])
        return dialect.events(uid, self._call(step), '')

    def _call(self, step: Json) -> Call:
        if 'tool' in step:
            return step['tool'], step['input']
        if 'mcp' in step:
            return self._dialect.mcp_call(step['mcp'], step.get('input', {}))
        if 'fetch' in step:
            return self._dialect.fetch(self.url + step['fetch'])
        return self._dialect.call(step)


class _Handler(BaseHTTPRequestHandler):
    server: ScriptedModel

    def do_GET(self) -> None:
        self.server.web_calls.append(self.path)
        self._send('text/plain', 'A page.')

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers['Content-Length'])))
        if 'count' in self.path.lower():
            self._send('application/json', json.dumps({'input_tokens': 10, 'totalTokens': 10}))
        elif ':generateContent' in self.path:
            self._send('application/json', json.dumps(self.server.answer(request)[0]))
        else:
            stream = ''.join(map(_framed, self.server.answer(request)))
            if '/chat/completions' in self.path:
                stream += 'data: [DONE]\n\n'
            self._send('text/event-stream', stream)

    def log_message(self, format: str, *args: object) -> None:
        pass

    def _send(self, content_type: str, body: str) -> None:
        self.send_response(200)
        self.send_header('Content-Type', content_type)
        self.send_header('Content-Length', str(len(body)))
        self.end_headers()
        self.wfile.write(body.encode())


def _framed(event: Json) -> str:
    name = f'event: {event["type"]}\n' if 'type' in event else ''
    return f'{name}data: {json.dumps(event)}\n\n'
