"""For each app name on stdin, times a pyatspi walk that reads what a listing needs: role, name, states and box."""
import json
import sys
import time

import pyatspi


def walk(node):
    node.getRoleName(), node.name, node.getState()
    try:
        node.queryComponent().getExtents(pyatspi.DESKTOP_COORDS)
    except NotImplementedError:
        pass
    return 1 + sum(walk(child) for child in node if child)


for line in sys.stdin:
    app = next(app for app in pyatspi.Registry.getDesktop(0) if app.name == json.loads(line))
    app.clear_cache()
    start = time.perf_counter()
    nodes = walk(app)
    print(json.dumps({"nodes": nodes, "ms": (time.perf_counter() - start) * 1000}), flush=True)
