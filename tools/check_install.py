"""Install Otryad away from its source, and use it: `python tools/check_install.py [REQUIREMENT]`.

Without a requirement, such as git+file:///..., it builds a wheel of this folder. The install lives on a path with
Cyrillic and spaces, and runs with a CP1251 pipe and no system time zones.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import urllib.request
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SYSTEMS = ("skirmish", "armymen", "wanzer")


def install(folder: Path, requirement: str | None) -> Path:
    """Returns the installed command."""
    venv.create(folder / "env", with_pip=True)
    scripts = folder / "env" / ("Scripts" if os.name == "nt" else "bin")
    pip = [str(scripts / "python"), "-m", "pip", "--quiet", "--quiet", "--disable-pip-version-check"]
    if requirement is None:
        subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", str(folder), str(ROOT)], check=True)
        requirement = str(next(folder.glob("otryad-*.whl")))
    subprocess.run([*pip, "install", "--no-compile", "-c", str(ROOT / "requirements/run.txt"), requirement], check=True)
    return scripts / "otryad"


def use(otryad: Path, folder: Path) -> None:
    environment = {key: value for key, value in os.environ.items() if not key.startswith(("OTRYAD", "PYTHON"))}
    environment |= {"OTRYAD_HOME": str(folder), "OTRYAD_LANG": "ru", "PYTHONIOENCODING": "cp1251", "PYTHONTZPATH": ""}
    options = {"cwd": folder, "env": environment, "stdout": subprocess.PIPE, "encoding": "utf-8"}

    def run(*arguments: str, stdin: str = "") -> str:
        return subprocess.run([otryad, *arguments], input=stdin, check=True, **options).stdout

    for system in SYSTEMS:
        assert "Бой окончен" in run("demo", system, "--seed", "1")
        run("new", system, system, "--sample", "--seed", "1")
        run("map", system, "-o", "карта.jpg")
    assert json.loads(run("orders", "skirmish", "-", "--json", stdin="Джек: стреляю в Вожака"))["orders"][0]["target"]
    forecast = run("forecast", "skirmish", "--battles", "200", "--seed", "1", "--jobs", "2", "--json")
    assert json.loads(forecast)["battles"] == 200
    with subprocess.Popen([otryad, "serve", "--port", "0", "--no-browser"], **options) as desk:
        try:
            visit_desk(next(line.strip() for line in desk.stdout if line.startswith("http://127.0.0.1")))
        finally:
            desk.terminate()


def visit_desk(link: str) -> None:
    browser = urllib.request.build_opener(urllib.request.HTTPCookieProcessor(), urllib.request.ProxyHandler({}))
    origin = link.partition("/enter")[0]
    start = browser.open(link, timeout=60).read().decode()
    assert "Новый бой" in start
    files = re.findall(r'"(/static/[^"]+)"', start)
    assert files
    for path in (*files, *(f"/games/{system}/post" for system in SYSTEMS)):
        assert browser.open(origin + path, timeout=60).read()


if __name__ == "__main__":
    argparse.ArgumentParser(description=__doc__).parse_known_args()  # Only for --help.
    with tempfile.TemporaryDirectory(prefix="Мои игры ") as name:
        use(install(Path(name), sys.argv[1] if sys.argv[1:] else None), Path(name))
    print("The installed Otryad works.")
