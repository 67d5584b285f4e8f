"""Run Otryad from this folder: `python start.py [arguments]`, or `python start.py test`.

The first start makes a private environment in .venv from the pinned requirements.
A bot's libraries, or PostgreSQL's, are added when they are first needed.
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
HOME = ROOT / ".venv"
PYTHON = HOME / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def prepare(purpose: str) -> None:
    pins = ROOT / "requirements" / f"{purpose}.txt"
    recipe = b"".join(path.read_bytes() for path in [*sorted(pins.parent.glob("*.txt")), ROOT / "pyproject.toml"])
    wanted = hashlib.sha256(recipe + sys.version.encode() + bytes(ROOT)).hexdigest().encode()
    stamp, stamps, unfinished = HOME / f"{purpose}.ready", list(HOME.glob("*.ready")), HOME / "unfinished"
    sound = PYTHON.exists() and {each.read_bytes() for each in stamps} == {wanted} and not unfinished.exists()
    if sound and stamp.exists():
        return
    print("Installing, a minute or two... / Идёт установка, это минута-другая...", file=sys.stderr)
    if not sound:
        for each in stamps:  # First, or a half-cleared environment could pass for a whole one.
            each.unlink()
        venv.create(HOME, clear=True, with_pip=True, symlinks=os.name != "nt")
    unfinished.touch()
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    subprocess.run([*pip, "-r", str(pins)], check=True, stdout=sys.stderr)
    if not sound:
        subprocess.run([*pip, "--no-deps", "--no-build-isolation", "-e", str(ROOT)], check=True, stdout=sys.stderr)
    # Python reads .pth files in the locale's encoding, which garbles a Cyrillic path; a relative one is ASCII.
    for link in HOME.glob("**/site-packages/otryad.pth"):
        link.write_text(os.path.relpath(ROOT / "src", link.parent), encoding="ascii")
    stamp.write_bytes(wanted)
    unfinished.unlink()


def purposes(arguments: list[str]) -> list[str]:
    """The files in requirements/ that a command needs."""
    if arguments[:1] == ["test"]:
        return ["test"]
    extras: list[str] = [name for name in ("telegram", "discord") if "bot" in arguments and name in arguments]
    if os.environ.get("OTRYAD_DATABASE") or any(word.startswith("--database") for word in arguments):
        extras.append("postgresql")
    return extras or ["run"]


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 - this file is what an old Python meets first
        print("Otryad needs Python 3.11 or newer. / Нужен Python 3.11 или новее.", file=sys.stderr)
        return 1
    if sys.getfilesystemencoding() == "ascii":  # Or libraries could not be loaded from a Cyrillic path.
        os.environ["PYTHONUTF8"] = "1"
    try:
        for purpose in purposes(arguments):
            prepare(purpose)
    except (OSError, subprocess.CalledProcessError) as error:
        print(f"{error}\nSet-up failed; start again. / Установка не удалась; запустите снова.", file=sys.stderr)
        return 1
    if arguments[:1] == ["test"]:
        return subprocess.call([str(PYTHON), "-m", "pytest", *arguments[1:]], cwd=ROOT)
    return subprocess.call([str(PYTHON), "-m", "otryad", *arguments])


if __name__ == "__main__":
    if not sys.stderr.isatty():
        sys.stderr.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    try:
        code = main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
    if code and os.name == "nt" and len(sys.argv) == 1:
        input("Enter...")  # After a double click the window would close before the error is read.
    sys.exit(code)
