"""A proxy for PostgreSQL's protocol that can change what passes, fail a statement, or cut the line."""

import socket
import socketserver
import struct
import threading
from contextlib import contextmanager, suppress

from airdata_platform_tests.warehouses.stand_ins.faults import Faults

_ENCRYPTION_REQUESTS = (80877103, 80877104)


class Refusal(Exception):
    """The client gets this as the server's error, and its transaction is aborted."""


def _messages(stream):
    while len(head := stream.read(5)) == 5:
        yield head[:1], stream.read(struct.unpack("!i", head[1:])[0] - 4)


def _framed(kind, body):
    return kind + struct.pack("!i", len(body) + 4) + body


class Line(socketserver.StreamRequestHandler):
    """One client's connection."""

    disable_nagle_algorithm = True
    in_transaction = False

    def startup(self, parameters):
        return parameters

    def statement(self, sql):
        return sql

    def answer(self, kind, body):
        return body

    def _greeting(self):
        while True:
            length, code = struct.unpack("!ii", self.rfile.read(8))
            words = self.rfile.read(length - 8).split(b"\0")[:-2]
            if code not in _ENCRYPTION_REQUESTS:
                kept = self.startup(dict(zip(words[::2], words[1::2], strict=True)))
                pairs = b"".join(name + b"\0" + value + b"\0" for name, value in kept.items())
                return _framed(b"", struct.pack("!i", code) + pairs + b"\0")
            self.wfile.write(b"N")

    def _changed(self, text):
        sql = text.decode()
        try:
            if (fault := self.server.faults.meet(sql)) == "drop":
                raise ConnectionResetError
            if fault:
                raise Refusal(fault)
            return self.statement(sql).encode()
        except Refusal as refusal:
            return f"do $do$ begin raise internal_error using message = $m${refusal}$m$; end $do$".encode()

    def _relay_answers(self, upstream):
        with suppress(OSError), upstream.makefile("rb") as stream:
            waiting = []
            for kind, body in _messages(stream):
                if kind == b"Z":
                    self.in_transaction = body != b"I"
                waiting.append(_framed(kind, self.answer(kind, body)))
                if kind != b"D":
                    self.wfile.write(b"".join(waiting))
                    waiting.clear()
            self.request.shutdown(socket.SHUT_RDWR)

    def handle(self):
        with suppress(OSError, struct.error), socket.create_connection(("127.0.0.1", self.server.upstream)) as upstream:
            upstream.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            try:
                upstream.sendall(self._greeting())
                threading.Thread(target=self._relay_answers, args=[upstream], daemon=True).start()
                for kind, body in _messages(self.rfile):
                    if kind == b"Q":
                        body = self._changed(body[:-1]) + b"\0"
                    elif kind == b"P":
                        name, text, rest = body.split(b"\0", 2)
                        body = b"\0".join([name, self._changed(text), rest])
                    upstream.sendall(_framed(kind, body))
            finally:
                upstream.shutdown(socket.SHUT_RDWR)


@contextmanager
def proxy(upstream_port, line=Line):
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), line) as server:
        server.daemon_threads, server.upstream, server.faults = True, upstream_port, Faults()
        server.port = server.server_address[1]
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
