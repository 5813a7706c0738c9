"""Serves a tracker at the root of a loopback port."""

import sys
from socketserver import ThreadingMixIn
from wsgiref.simple_server import WSGIServer, make_server

from roundup.cgi.wsgi_handler import RequestDispatcher


class ThreadedServer(ThreadingMixIn, WSGIServer):
    """Keeps the browser's idle connections from blocking the others."""

    daemon_threads = True


def main(home, port):
    application = RequestDispatcher(home)
    application.tracker.config["TRACKER_WEB"] = f"http://127.0.0.1:{port}/"
    make_server("127.0.0.1", int(port), application, ThreadedServer).serve_forever()


if __name__ == "__main__":
    main(*sys.argv[1:])
