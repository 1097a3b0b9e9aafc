"""Running the command line as a user does."""

import json
import random
import socket
import subprocess
import sys
import time
from pathlib import Path

from coref_transforms.archive import annotation_record, read_output

COMMAND = [sys.executable, "-m", "pipelines"]
FIXTURES = Path(__file__).parent / "fixtures"
PATIENCE = 400  # seconds; it only ends a hang, and must hold on a very busy machine


def corefbeam(*arguments, status=0, **options):
    result = subprocess.run(
        [*COMMAND, *map(str, arguments)],
        capture_output=True,
        text=True,
        timeout=PATIENCE,
        **options,
    )
    assert result.returncode == status, result.stderr
    assert "Traceback" not in result.stderr, result.stderr
    return result


def start(*arguments, **options):
    return subprocess.Popen(
        [*COMMAND, *map(str, arguments)], stderr=subprocess.PIPE, text=True, **options
    )


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return found


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def records(folder):
    """Every record, in an order that does not depend on the shards."""
    return sorted(
        map(annotation_record, read_output(folder)), key=lambda each: (each["id"], each["text"])
    )


def report(folder):
    return json.loads((folder / "report.json").read_text())


def parts(folder):
    return sorted(folder.glob("documents/*"))


def write_corpus(path, count, first=0):
    lines = []
    for number in range(first, first + count):
        draw = random.Random(number).choice
        name, thing = (
            draw(["Anna", "Maria", "Helen", "Ruth"]),
            draw(["boat", "lamp", "clock", "kite"]),
        )
        text = f"{name} bought a {thing} on day {number}. She took it, and her son mended it. "
        lines.append(json.dumps({"id": f"d{number}", "text": text * draw([1, 2, 5])}) + "\n")
    path.write_text("".join(lines))
    return path
