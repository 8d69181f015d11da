"""Web servers on loopback ports, each in a thread of the test's process."""

import threading
from contextlib import contextmanager

from werkzeug.serving import make_server


@contextmanager
def running(server):
    """Runs a Werkzeug server, and gives its address."""
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    try:
        yield f"http://127.0.0.1:{server.port}"
    finally:
        server.shutdown()
        server.server_close()


def listening(app):
    """Serves a WSGI application on a free port."""
    return running(make_server("127.0.0.1", 0, app, threaded=True))
