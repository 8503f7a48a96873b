"""The build back end: maturin's, with the `flipside` binary added to the wheel's scripts.

The command is thus the binary itself, with no Python between it and its signals or its children.
"""

import json
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import maturin
from maturin import (  # noqa: F401
    build_editable,
    build_sdist,
    get_requires_for_build_editable,
    get_requires_for_build_sdist,
    get_requires_for_build_wheel,
    prepare_metadata_for_build_wheel,
)

# maturin packs a folder of this name.
DATA = Path("flipside._native.data")


def _build_binary() -> Path:
    command = ["cargo", "build", "--release", "--locked", "--package=flipside", "--bin=flipside"]
    built = subprocess.run(
        [*command, "--message-format=json-render-diagnostics"], stdout=subprocess.PIPE, check=True
    )
    messages = map(json.loads, built.stdout.splitlines())
    return next(Path(message["executable"]) for message in messages if message.get("executable"))


@contextmanager
def _among_scripts(binary: Path) -> Iterator[None]:
    scripts = DATA / "scripts"
    scripts.mkdir(parents=True, exist_ok=True)
    try:
        shutil.copy(binary, scripts)
        yield
    finally:
        shutil.rmtree(DATA)


def build_wheel(
    wheel_directory: str,
    config_settings: dict[str, Any] | None = None,
    metadata_directory: str | None = None,
) -> str:
    """Builds the binary too, unless the setting `binary` names one that was built for the target."""
    binary = (config_settings or {}).get("binary") or _build_binary()
    with _among_scripts(Path(binary)):
        return str(maturin.build_wheel(wheel_directory, config_settings, metadata_directory))
