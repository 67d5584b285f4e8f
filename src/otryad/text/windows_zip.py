"""The Windows zip, where the command and the manual's pages have other names."""

import re
import sys
from pathlib import Path

FOLDER = Path(sys.prefix).parent
"""The one that was unpacked."""
COMMAND = "otryad-cli"
"""There, `otryad` would start Otryad.exe."""
IS_RUNNING = (FOLDER / f"{COMMAND}.cmd").is_file()


def command() -> str:
    return COMMAND if IS_RUNNING else "otryad"


def reworded(message: str) -> str:
    """A message, before any values go in, with the commands and pages that it names as the zip has them."""
    return re.sub(r"\bdocs/([\w.-]+)\.md\b", r"docs\\\1.html", re.sub(r"\botryad(?= \w)", COMMAND, message))
