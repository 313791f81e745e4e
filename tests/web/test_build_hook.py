"""A build that cannot get the pinned xterm.js must still give a working package, and say what it lacks."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

PROJECT = Path(__file__).parents[2]


@pytest.mark.parametrize(
    ("tarball", "reason"), [("forged.tgz", "does not have the hash"), ("", "could not fetch")]
)
def test_a_build_without_xterm_warns_and_goes_on(tmp_path, tarball, reason):
    for name in ("pyproject.toml", "README.md", "hatch_build.py"):
        shutil.copy(PROJECT / name, tmp_path)
    web = "bridge/empire_bridge/web"
    shutil.copytree(PROJECT / web, tmp_path / web, ignore=shutil.ignore_patterns("xterm"))
    (tmp_path / "forged.tgz").write_bytes(b"not the release")
    offline = {
        "EMPIRE_XTERM": tarball,
        "npm_config_offline": "true",
        "npm_config_cache": str(tmp_path / "npm"),
    }

    command = [sys.executable, "-m", "hatchling", "build", "--target", "wheel"]
    build = subprocess.run(command, cwd=tmp_path, env=os.environ | offline, capture_output=True, text=True)

    assert build.returncode == 0 and reason in build.stdout + build.stderr
    names = zipfile.ZipFile(next(tmp_path.glob("dist/*.whl"))).namelist()
    assert "empire_bridge/web/static/page.js" in names and not any("xterm" in name for name in names)
