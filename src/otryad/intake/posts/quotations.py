"""A writer's own words: a post without what it quotes, forwards or strikes out."""

import re
from collections import deque
from itertools import islice

from otryad.intake.forum_dice import take_rolls
from otryad.text import fold

TAG = re.compile(r"(?i)\[/?(?:b|i|u|spoiler|private|color|size|font|code|tab|center)(?:[= ][^\]\n]{0,200})?\]")
_BLOCK = re.compile(r"(?i)\[(/?)(?:quote|strike|del|s)(?:[= ][^\]\n]{0,200})?\]")
_OPENS = re.compile(
    r"(?i)(?:(?:[^:]|(?<=\d):(?=\d)){1,100} (?:(?:на)?писал(?:а|\(а\))?|сказал\(а\)|wrote)|цитата[^:]{0,100}|quote):"
    r"(?P<text>.*)|цитата|.{0,60}\d.{0,40}, .{1,40} (?:said|сказала?):"
    r"|(?!(?:s?he|i|they|and|then) )\S{1,30}(?: (?-i:[A-ZА-Я])\S{0,30}){0,2} said: ?↑?"
)
# Lines that only say whose words follow, and when.
_SOURCE = re.compile(
    r"(?i)(?:quote from:|цитата:? .{1,60}(?: от | ?\(|@)|originally posted by |сообщение от ).{0,100}|↑.{0,40}"
    r"|.{0,30}\d{4},? \d\d?:\d\d(?: [ap]m)?"
)
_NAMES_SOURCE = re.compile(r"(?i)quote from:|цитата:? .{1,60}(?: от .{0,30}\d| ?\([^)]{0,60}\)$)|originally posted by ")
_CLOSES = re.compile(r"(?i)(?:click to expand|нажмите,? (?:для раскрытия|чтобы раскрыть))\W{0,3}")
_FORWARDED = re.compile(r"(?i)\[(?:переслано|forwarded) .{0,100}\]|(?:forwarded from|переслано от) .{1,60}")
_LONGEST_QUOTATION = 12


def opens_quotation(line: str) -> bool:
    return bool(_NAMES_SOURCE.match(line) or _OPENS.fullmatch(line[:300]))


def without_quotations(text: str, said: set[str]) -> str:
    """`said` holds the thread's earlier lines, folded."""
    depth, kept, pieces = 0, [], _BLOCK.split(TAG.sub("", text))
    for piece, mark in zip(pieces[::2], [*pieces[1::2], "/"], strict=True):
        kept += [] if depth else [piece]
        depth = max(0, depth + (-1 if mark else 1))
    lines = deque(map(str.strip, re.sub(r"~~[^~\n].*?~~|.\u0336", "", " ".join(kept)).split("\n")))
    own = []
    while lines and not _FORWARDED.fullmatch(line := lines.popleft()):
        if line.startswith(">") or not line:
            continue
        if _NAMES_SOURCE.match(line):
            _drop_quotation(lines, "", said)
        elif (":" in line or len(line) < 10) and (opens := _OPENS.fullmatch(line)):
            _drop_quotation(lines, (opens["text"] or "").strip(), said)
        elif not (line.endswith(":") and lines and _is_long_echo(lines, said)):
            own.append(line)
    return "\n".join(own)


def _is_long_echo(lines: deque[str], said: set[str]) -> bool:
    """Under a bare «Имя:», only its having been said before shows a quotation. This takes it off."""
    count = len(lines)
    while lines and lines[0].count(" ") > 3 and fold(lines[0]) in said:
        lines.popleft()
    return len(lines) < count


def _drop_quotation(lines: deque[str], first: str, said: set[str]) -> None:
    """A copied quotation seldom has an end mark. It runs for a line, and on while its lines were said before; if it
    comes from outside the paste, to an empty line that the writer's own words follow."""
    while lines and (not first or _SOURCE.fullmatch(first)):
        first = lines.popleft()
    if first.startswith(">"):
        return
    ahead, end = list(islice(lines, _LONGEST_QUOTATION)), 0
    closing = next((n for n, line in enumerate(ahead) if _CLOSES.fullmatch(line) or opens_quotation(line)), None)
    if closing is not None and _CLOSES.fullmatch(ahead[closing]):
        end = closing + 1
    elif fold(first) not in said and "" in ahead and take_rolls("\n".join(ahead[ahead.index("") :]))[0].strip():
        end = ahead.index("")
    for _line in range(end):
        lines.popleft()
    while lines and (not lines[0] or fold(lines[0]) in said):
        lines.popleft()
