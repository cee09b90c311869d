"""Web servers on loopback, plain or with certificates that are made here."""

import hashlib
import socketserver
import ssl
import subprocess
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.senders import LOOPBACK


def self_signed(folder):
    """The files of a camera's certificate, for a name that is not its address, and its key."""
    files = folder / "camera.crt", folder / "camera.key"
    command = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=IPCamera"]
    subprocess.run(
        [*command, "-out", files[0], "-keyout", files[1]], check=True, capture_output=True
    )
    return files


def issued(authority, folder, name, **dates):
    """The files of a certificate from a `trustme.CA`, and its key."""
    folder.mkdir()
    files, certificate = (folder / "crt", folder / "key"), authority.issue_cert(*name, **dates)
    certificate.cert_chain_pems[0].write_to_path(files[0])
    certificate.private_key_pem.write_to_path(files[1])
    return files


def fingerprint(files):
    return hashlib.sha256(ssl.PEM_cert_to_DER_cert(files[0].read_text())).hexdigest()


def playlist(*segments, tags=""):
    entries = "".join(f"#EXTINF:1.92,\n{segment}\n" for segment in segments)
    return f"#EXTM3U\n#EXT-X-TARGETDURATION:2\n{tags}\n{entries}#EXT-X-ENDLIST\n".encode()


def redirect(location):
    return lambda _: (302, {"Location": location}, b"")


@contextmanager
def answering(head, heard=None):
    """Gives the host and port of a server that has one answer to everything, as in RTSP."""

    class Handler(socketserver.BaseRequestHandler):
        def handle(self):
            with suppress(OSError):
                while request := self.request.recv(2**16):
                    if heard is not None:
                        heard.append(request)
                    self.request.sendall(f"{head}\r\n\r\n".encode())

    with socketserver.ThreadingTCPServer((LOOPBACK, 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.02]).start()
        try:
            yield f"{LOOPBACK}:{server.server_address[1]}"
        finally:
            server.shutdown()


class Website(ThreadingHTTPServer):
    """Answers from `pages`: bytes, or a function from a request to a status, headers and bytes.

    Attributes:
        certificate: Its files, or None for plain HTTP. It may be changed.
        heard: All that it has been sent, in whatever protocol.
    """

    def __init__(self, certificate=None):
        super().__init__((LOOPBACK, 0), _Handler)
        self.certificate, self.pages, self.heard = certificate, {}, []
        self.host = f"{LOOPBACK}:{self.server_port}"
        self.url = f"{'https' if certificate else 'http'}://{self.host}"
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def close(self):
        self.shutdown()
        self.server_close()

    def finish_request(self, connection, client):
        with suppress(OSError):
            if self.certificate:
                context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
                context.load_cert_chain(*self.certificate)
                connection = context.wrap_socket(connection, server_side=True)
            with connection:
                super().finish_request(connection, client)


class _Handler(BaseHTTPRequestHandler):
    def handle(self):
        if start := self.rfile.peek():
            self.server.heard.append(start)
        if start.startswith(b"GET "):
            super().handle()

    def do_GET(self):
        page = self.server.pages.get(self.path, lambda _: (404, {}, b""))
        status, headers, body = page(self) if callable(page) else (200, {}, page)
        self.send_response(status)
        for name, value in ({"Content-Length": len(body)} | headers).items():
            if value is not None:
                self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *details):
        pass
