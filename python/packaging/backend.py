"""maturin's build backend, with the program added to the wheel.

maturin builds either a module or a program. So its wheel is made in a temporary folder, and copied
with the program among its scripts. QUEENCOUNT_PROGRAM may name a program that is already built.
"""

import json
import os
import re
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import maturin  # type: ignore[import-untyped]
from maturin import (
    build_editable,
    build_sdist,
    get_requires_for_build_editable,
    get_requires_for_build_sdist,
    get_requires_for_build_wheel,
    prepare_metadata_for_build_wheel,
)
from wheel.wheelfile import WheelFile  # type: ignore[import-untyped,unused-ignore]

__all__ = [
    "build_editable",
    "build_sdist",
    "build_wheel",
    "get_requires_for_build_editable",
    "get_requires_for_build_sdist",
    "get_requires_for_build_wheel",
    "prepare_metadata_for_build_wheel",
]

LICENSE = r"(?i)licen[cs]e|copying|copyright|notice"

os.environ["MATURIN_NO_MISSING_BUILD_BACKEND_WARNING"] = "1"


def build_program() -> str:
    command = ["cargo", "build", "--release", "--locked", "--bin", "queencount"]
    printed = subprocess.check_output([*command, "--message-format", "json-render-diagnostics"])
    messages = [json.loads(line) for line in printed.splitlines()]
    [program] = [message["executable"] for message in messages if message.get("executable")]
    return str(program)


def licenses() -> str:
    """Those of the crates that the program and the module depend on, each text once."""
    users: dict[str, set[str]] = {}
    for manifest in ("Cargo.toml", "python/Cargo.toml"):
        command = ["cargo", "metadata", "--locked", "--format-version=1", "--manifest-path"]
        for crate in json.loads(subprocess.check_output([*command, manifest]))["packages"]:
            files = Path(crate["manifest_path"]).parent.glob("*")
            texts = [file for file in files if re.match(LICENSE, file.name) and file.is_file()]
            for text in [file.read_text("utf-8") for file in texts] or [crate["license"]]:
                users.setdefault(text, set()).add(crate["name"])
    return "".join(f"== {', '.join(sorted(users[text]))}\n\n{text}\n\n" for text in sorted(users))


def build_wheel(
    wheel_directory: str,
    config_settings: dict[str, Any] | None = None,
    metadata_directory: str | None = None,
) -> str:
    program = os.environ.get("QUEENCOUNT_PROGRAM") or build_program()
    with tempfile.TemporaryDirectory() as folder:
        # maturin's own folders are the same for every build in a checkout.
        os.environ.setdefault("CARGO_TARGET_DIR", folder)
        options = [*maturin.get_maturin_pep517_args(config_settings), "--out", f"{folder}/out"]
        name = str(maturin.build_wheel(folder, {"build-args": options}, metadata_directory))
        with WheelFile(Path(folder, name)) as module:
            with WheelFile(Path(wheel_directory, name), "w") as whole:
                data = whole.dist_info_path.removesuffix("dist-info") + "data"
                whole.write(program, f"{data}/scripts/{Path(program).name}")
                whole.writestr(f"{data}/data/share/doc/queencount/THIRD-PARTY.txt", licenses())
                for file in module.infolist():
                    if file.filename != module.record_path:
                        whole.writestr(file, module.read(file))
    return name
