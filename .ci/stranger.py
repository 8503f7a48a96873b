"""Usage: python .ci/stranger.py COMMAND [ARGUMENT...]

Uses a `flipside` command as a stranger would, in an empty folder and with nothing on the path: it
must train, evaluate, play and serve. COMMAND may be an emulator. Give files by their full paths.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from typing import Any
from urllib.request import ProxyHandler, Request, build_opener

COMMAND = [shutil.which(sys.argv[1]) or sys.argv[1], *sys.argv[2:]]


def start(call: str, folder: str) -> "subprocess.Popen[str]":
    return subprocess.Popen(
        [*COMMAND, *call.split(), "--json"],
        cwd=folder,
        env={**os.environ, "PATH": folder},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    )


def last_line(call: str, folder: str, typed: str = "") -> Any:
    process = start(call, folder)
    output, _ = process.communicate(typed)
    assert process.returncode == 0, f"{call} ended with {process.returncode}"
    return json.loads(output.splitlines()[-1])


def use(folder: str) -> None:
    assert last_line("train --config smoke --generations 8 --no-eval", folder)["generation"] == 8
    match = last_line("eval checkpoints/smoke --against random --sims 50 --games 20", folder)
    assert match["score"] > 0.8, match
    assert len(last_line("play --level 7", folder, "f5\n")["transcript"]) == 4

    with start("serve --port 0", folder) as server:
        try:
            assert server.stdout
            address = json.loads(server.stdout.readline())["address"]
            fetch = build_opener(ProxyHandler({})).open
            assert b"import" in fetch(f"{address}assets/play.js").read()
            setup = json.load(fetch(Request(f"{address}api/setup", method="POST")))
            assert [net["name"] for net in setup["nets"]] == ["Flipside", "smoke"], setup
        finally:
            server.kill()


with tempfile.TemporaryDirectory() as empty:
    use(empty)
print(f"{' '.join(sys.argv[1:])} trains, evaluates, plays and serves.")
