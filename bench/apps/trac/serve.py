"""Serves a Trac project at the root of a loopback port."""

import sys
from socketserver import ThreadingMixIn
from wsgiref.simple_server import WSGIServer, make_server

from trac.web.main import dispatch_request


def main(home, port):
    def application(request, respond):
        request["trac.env_path"] = home
        # Trac leaves authentication to the web server, and then sets its own cookie.
        if request["PATH_INFO"] == "/login":
            request["REMOTE_USER"] = "nadia"
        return dispatch_request(request, respond)

    threaded = type("Server", (ThreadingMixIn, WSGIServer), {"daemon_threads": True})
    make_server("127.0.0.1", int(port), application, threaded).serve_forever()


if __name__ == "__main__":
    main(*sys.argv[1:])
