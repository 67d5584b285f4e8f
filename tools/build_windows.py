"""Build dist/Otryad-windows.zip: `python -m tools.build_windows`. Needs micromamba, NSIS and Python 3.11, on Linux.

Python is conda-forge's, as pinned in tools/windows/python.txt; the libraries are those of requirements/run.txt.
"""

import argparse
import compileall
import io
import json
import shutil
import subprocess
import sys
import tempfile
import tomllib
import zipfile
from pathlib import Path
from py_compile import PycInvalidationMode

import resvg_py
from PIL import Image

from otryad.text import LANGUAGES, windows_zip
from start import ROOT
from tools.check_wheels import PIP, for_windows, pins_for
from tools.manual import write_manual

ZIP = ROOT / "dist" / "Otryad-windows.zip"
RECIPE = ROOT / "tools" / "windows"
MINOR = 11
"""The Python that the tests run on."""
UNUSED = ("test", "idlelib", "tkinter", "turtledemo", "ensurepip", "lib2to3", "venv", "site-packages", "__pycache__")
NEVER_LOADED = (
    *("faker", "polyfactory"),  # Litestar's made-up examples for an OpenAPI document, which ours does without.
    *("flit_core", "sqlalchemy/testing", "alembic/testing", "lxml/includes", "lxml/objectify.*"),
    "PIL/_avif.*",  # A backdrop is a PNG, a JPEG or a WebP.
    "pygments/lexers/[!_]*.py",  # Rich colours no code for us.
    *(f"**/*.{suffix}" for suffix in ("pyi", "pyx", "pxd", "pxi", "h", "c")),
)
"""Parts of the libraries. Each file costs time in unpacking, and again with an antivirus."""
LONGEST_PATH = 130
"""Windows allows 260 characters. The rest are for the folder that it is unpacked into."""


def add_python(python: Path, licences: Path, scratch: Path) -> None:
    """Laid out like Python's own embeddable package, which ignores any other Python on the computer."""
    conda = scratch / "conda"
    create = ["micromamba", "create", "--quiet", "--yes", "--prefix", str(conda), "--platform", "win-64", "--no-deps"]
    pins = (RECIPE / "python.txt").read_text(encoding="ascii").split()
    subprocess.run([*create, "--override-channels", "--channel", "conda-forge", *pins], check=True)
    for mask in ("python*.exe", "*.dll", "DLLs/*.pyd", "Library/bin/*.dll"):
        for file in conda.glob(mask):
            if not file.name.startswith(("_test", "_tkinter", "vcamp", "vccorlib")):
                shutil.copy(file, python)
    library = shutil.copytree(conda / "Lib", scratch / "Lib", ignore=shutil.ignore_patterns(*UNUSED))
    compile_all(library, legacy=True)
    pack(python / f"python3{MINOR}.zip", library, "*.pyc", zipfile.ZIP_STORED)
    (python / f"python3{MINOR}._pth").write_text(f"python3{MINOR}.zip\n.\nlib\n", encoding="ascii")
    for pin in pins:
        package = json.loads((conda / "conda-meta" / f"{pin.replace('=', '-')}.json").read_text(encoding="utf-8"))
        if (texts := Path(package["extracted_package_dir"]) / "info" / "licenses").exists():
            shutil.copytree(texts, licences / package["name"])


def add_libraries(lib: Path, scratch: Path) -> None:
    """Each keeps its licence in its dist-info folder."""
    wheels = scratch / "wheels"
    subprocess.run([*PIP, "wheel", "--no-deps", "--wheel-dir", str(wheels), str(ROOT)], check=True)
    wanted = for_windows([*pins_for("run", MINOR), str(next(wheels.glob("otryad-*.whl")))], MINOR, wheels)
    subprocess.run([*PIP, "install", "--no-compile", "--target", str(lib), *wanted], check=True)
    shutil.rmtree(lib / "bin")
    for note in lib.glob("*.dist-info/direct_url.json"):  # It names a folder of this machine.
        note.unlink()
    for locale in lib.glob("babel/locale-data/*.dat"):  # A thousand files, for languages that we do not speak.
        if locale.stem not in ("root", *LANGUAGES):
            locale.unlink()
    for part in [part for mask in NEVER_LOADED for part in lib.glob(mask)]:
        if part.is_dir():
            shutil.rmtree(part)
        else:
            part.unlink(missing_ok=True)
    compile_all(lib)


def compile_all(folder: Path, *, legacy: bool = False) -> None:
    """Unchecked, because unpacking changes the files' times, and the folder may be read-only."""
    mode = PycInvalidationMode.UNCHECKED_HASH
    if not compileall.compile_dir(folder, quiet=1, legacy=legacy, stripdir=str(folder), invalidation_mode=mode):
        sys.exit(f"Something in {folder.name} does not compile.")


def add_launchers(program: Path, scratch: Path) -> None:
    mark = resvg_py.svg_to_bytes(svg_path=str(ROOT / "src/otryad/web/static/mark.svg"), width=256, height=256)
    Image.open(io.BytesIO(bytes(mark))).save(icon := scratch / "mark.ico")
    version = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["version"]
    values = [f"-DOUT={program / 'Otryad.exe'}", f"-DICON={icon}", f"-DVERSION={version}"]
    subprocess.run(["makensis", "-V2", "-INPUTCHARSET", "UTF8", *values, str(RECIPE / "Otryad.nsi")], check=True)
    (program / f"{windows_zip.COMMAND}.cmd").write_bytes(b'@"%~dp0python\\python.exe" -m otryad %*\r\n')


def pack(archive: Path, folder: Path, mask: str, method: int) -> list[str]:
    names = sorted(file.relative_to(folder).as_posix() for file in folder.rglob(mask) if file.is_file())
    with zipfile.ZipFile(archive, "w", method, strict_timestamps=False) as packed:
        for name in names:
            packed.write(folder / name, name)
    return names


def build(scratch: Path) -> None:
    python = (program := scratch / "Otryad") / "python"
    python.mkdir(parents=True)
    add_launchers(program, scratch)
    write_manual(program)
    add_python(python, python / "licences", scratch)
    add_libraries(python / "lib", scratch)
    # With no folder of its own: Extract All makes one, named after the zip.
    names = pack(packed := scratch / ZIP.name, program, "*", zipfile.ZIP_DEFLATED)
    if len(longest := max(names, key=len)) > LONGEST_PATH:
        sys.exit(f"This path is too long for Windows: {longest}")
    ZIP.parent.mkdir(exist_ok=True)
    shutil.move(packed, ZIP)
    size = sum((program / name).stat().st_size for name in names)
    print(f"{ZIP}: {ZIP.stat().st_size / 1e6:.0f} MB; unpacked, {size / 1e6:.0f} MB in {len(names):,} files")


if __name__ == "__main__":
    argparse.ArgumentParser(description=__doc__).parse_args()
    if sys.version_info[:2] != (3, MINOR):
        sys.exit(f"Run this with Python 3.{MINOR}: it compiles the zip's bytecode.")
    if missing := [name for name in ("micromamba", "makensis") if not shutil.which(name)]:
        sys.exit(f"Install {' and '.join(missing)} first; see docs/windows.md.")
    with tempfile.TemporaryDirectory() as name:
        build(Path(name))
