"""Run Otryad from this folder: `python start.py [arguments]`, or `python start.py test`.

The first start makes a private environment in .venv from the pinned requirements.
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
    recipe = pins.read_bytes() + (ROOT / "pyproject.toml").read_bytes() + ascii((sys.version, ROOT)).encode()
    wanted = hashlib.sha256(recipe).hexdigest().encode()
    stamp, unfinished = HOME / f"{purpose}.ready", HOME / "unfinished"
    sound = PYTHON.exists() and any(HOME.glob("*.ready")) and not unfinished.exists()
    if sound and stamp.exists() and stamp.read_bytes() == wanted:
        return
    print("Installing, a minute or two... / Идёт установка, это минута-другая...", file=sys.stderr)
    if not sound or stamp.exists():
        venv.create(HOME, clear=True, with_pip=True, symlinks=os.name != "nt")
    unfinished.touch()
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    subprocess.run([*pip, "-r", str(pins)], check=True, stdout=sys.stderr)
    subprocess.run([*pip, "--no-deps", "--no-build-isolation", "-e", str(ROOT)], check=True, stdout=sys.stderr)
    # Python reads .pth files in the locale's encoding, which garbles a Cyrillic path; a relative one is ASCII.
    for link in HOME.glob("**/site-packages/otryad.pth"):
        link.write_text(os.path.relpath(ROOT / "src", link.parent), encoding="ascii")
    stamp.write_bytes(wanted)
    unfinished.unlink()


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 - this file is what an old Python meets first
        print("Otryad needs Python 3.11 or newer. / Нужен Python 3.11 или новее.", file=sys.stderr)
        return 1
    testing = arguments[:1] == ["test"]
    try:
        prepare("test" if testing else "run")
    except (OSError, subprocess.CalledProcessError) as error:
        print(f"{error}\nSet-up failed; start again. / Установка не удалась; запустите снова.", file=sys.stderr)
        return 1
    if testing:
        return subprocess.call([str(PYTHON), "-m", "pytest", *arguments[1:]], cwd=ROOT)
    return subprocess.call([str(PYTHON), "-m", "otryad", *arguments])


if __name__ == "__main__":
    try:
        code = main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
    if code and os.name == "nt" and len(sys.argv) == 1:
        input("Enter...")  # After a double click the window would close before the error is read.
    sys.exit(code)
