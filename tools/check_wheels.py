"""Check that Windows needs no compiler: `python -m tools.check_wheels`. It asks the package index, through pip.

Every pin must have a 64-bit Windows wheel for each Python that start.py accepts for its file.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

from packaging.requirements import Requirement

import start

PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
ONLY_SOURCE = ("font-roboto", "lark-parser")
"""These publish no wheel at all. They are pure Python, so pip makes one anywhere."""


def pins_for(purpose: str, minor: int) -> list[str]:
    """Without their markers, which pip would judge by this machine even when it installs for another."""
    windows = {"sys_platform": "win32", "os_name": "nt", "platform_system": "Windows", "platform_machine": "AMD64"}
    windows |= {"python_version": f"3.{minor}", "python_full_version": f"3.{minor}.0"}
    windows |= {"implementation_name": "cpython", "platform_python_implementation": "CPython"}
    lines = (start.ROOT / "requirements" / f"{purpose}.txt").read_text(encoding="utf-8").splitlines()
    pins = [pin for pin in map(Requirement, lines) if not pin.marker or pin.marker.evaluate(windows)]
    return [f"{pin.name}{pin.specifier}" for pin in pins]


def for_windows(pins: list[str], minor: int, wheels: Path) -> list[str]:
    """pip's arguments to take these as wheels. Those with only a source are first made into `wheels`."""
    for pin in pins:
        name = pin.partition("==")[0]
        if name in ONLY_SOURCE and not any(wheels.glob(f"{name.replace('-', '_')}-*.whl")):
            subprocess.run([*PIP, "wheel", "--no-deps", "--wheel-dir", str(wheels), pin], check=True)
    target = ["--platform", "win_amd64", "--python-version", f"3.{minor}", "--only-binary", ":all:"]
    return [*target, "--no-deps", "--find-links", str(wheels), *pins]


def check(folder: Path) -> bool:
    sound = True
    for minor in range(start.OLDEST, max(start.NEWEST.values()) + 1):
        found: set[str] = set()
        for purpose in (each for each, newest in start.NEWEST.items() if minor <= newest):
            pins = pins_for(purpose, minor)
            arguments = for_windows([pin for pin in pins if pin not in found], minor, folder)
            failed = subprocess.call([*PIP, "download", "--dest", str(folder), *arguments])
            print(f"Python 3.{minor}, {purpose}.txt, {len(pins)} pins:", "FAILED" if failed else "ok", flush=True)
            if failed:
                sound = False
            else:
                found.update(pins)
    return sound


if __name__ == "__main__":
    argparse.ArgumentParser(description=__doc__).parse_args()
    with tempfile.TemporaryDirectory() as name:
        if not check(Path(name)):
            sys.exit("Pin another version, or lower NEWEST in start.py.")
