"""Every command that the manual or `--help` shows is run here as it is written."""

import re
import shlex
from pathlib import Path

import pytest

from tests.field.pictures import noise, saved
from tests.games.spoiling import spoil
from tools.cli_reference import DOCS, PAGES

MANUAL = [page for page in (*DOCS.parent.glob("README*.md"), *sorted(DOCS.glob("*.md"))) if page not in PAGES.values()]
GAMES = {"Barricade": "skirmish", "Баррикада": "skirmish", "Bridge": "wanzer", "Мост": "wanzer"}
GAMES |= {"Patrol": "armymen", "Патруль": "armymen"}
FILES = {
    "thread.txt": "Jack: I fire at Gunner\nBull: I charge Cultist 1\nkotofey77: wait\nDoc: wait\nFox: wait",
    "тема.txt": "Джек: стреляю в Пулемётчика\nБык: штурмую первого культиста\nkotofey77: жду\nДок: жду\nЛиса: жду",
    "page.html": "<html><body><p>Doc: I wait</p><p>Fox: I wait</p><p>kotofey77: I fire at Gunner</p></body></html>",
    "страница.html": "<html><body><p>Док: жду</p><p>Лиса: жду</p><p>kotofey77: стреляю в Вожака</p></body></html>",
    "story.txt": "The smoke clears.",
    "пост.txt": "Дым рассеялся.",
    "enemies.csv": "name,side,count\nMutant,Cult,3",
    "враги.csv": "имя,сторона,количество\nМутант,Культ,3",
    "more.csv": "name,count\nMutant,3",
    "wasteland.toml": 'name = "Wasteland"\nout = "0"',
    "plasma.toml": '[weapons.plasma]\nname = "plasma gun"\nlike = "lasgun"',
}
RUNS_FOR_EVER = re.compile(r"(--database \S+ )?(serve|bot telegram|bot discord)\b|--database \S+$")
FORECASTS = ("forecast", "balance", "whatif")


def examples(page):
    lines = re.findall(r"(?m)^(?: {4})?(?:otryad|python3? start\.py) (.+)$", page.read_text(encoding="utf-8"))
    return [line for line in lines if line != "test"]


def earlier(words, game):
    """What an example takes for granted, beyond a game and its files."""
    match words:
        case ["undo" | "proof", *_]:
            return [["publish", game]]
        case ["posts", *_]:
            return [["orders", game, "тема.txt" if game == "Баррикада" else "thread.txt"]]
        case ["verify", file]:
            return [["publish", game], ["proof", game, file]]
        case ["answer", _, unit, _]:
            foe = "Культист 1" if game == "Баррикада" else "Cultist 1"
            return [
                ["gm", "set", game, unit, "x=70", "--why", "closer"],
                ["order", game, unit, "action=charge", f"target={foe}"],
            ]
        case ["amend" | "sentences", *_] | ["gm", "strike" | "allow" | "distance", *_]:
            return [["resolve", game, "--auto"]]
        case ["gm", "deed" | "keep", _, unit, *_]:
            return [["order", game, unit, "action=other"], ["gm", "deed", game, unit]]
        case ["gm", "retract", *_] | ["next", *_]:
            return [["gm", "end", game, "--why", "night"], *[["publish", game]] * (words[0] == "next")]
    return earlier_outside_play(words, game)


def earlier_outside_play(words, game):
    match words:
        case ["system", "apply", name, _]:
            return [["new", name, "d20", "--sample", "--seed", "1"]]
        case ["system", "delete", name]:
            return [["system", "new", name]]
        case ["cogm", "revoke", _, name]:
            return [["cogm", "add", game, name]]
        case ["bot", "revoke", _, unit]:
            return [["bot", "invite", game, unit]]
    return []


def back_up_for(cli, argument, game):
    cli("list")
    made = Path(cli("backup", "--json").json["file"])
    if argument == "--game":
        spoil(game, "state")
    else:
        made.replace(made.with_name(argument))


@pytest.fixture
def run(cli, furnish, tmp_path, monkeypatch):
    furnish()
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).write_text(text, encoding="utf-8")
    for name in ("river.jpg", "река.jpg"):
        Path(name).write_bytes(saved(noise(80, 80), "JPEG"))

    def run_example(line, *, alone):
        words = shlex.split(line, comments=True)
        if RUNS_FOR_EVER.match(line):
            return cli(*words, "--help")  # This still refuses an unknown option.
        game = next((word for word in words if word in GAMES), None)
        if words[0] != "new" and (game or alone):
            game = game or "Barricade"
            if game not in [each["name"] for each in cli("list", "--json").json]:
                cli("new", game, GAMES[game], "--sample", "--seed", 1)
        for step in earlier(words, game) if alone else ():
            cli(*step)
        if words[0] == "import":
            cli("export", game, words[1])
            monkeypatch.setenv("OTRYAD_HOME", str(tmp_path / "another machine"))
        if words[0] == "restore" and words[1:]:
            back_up_for(cli, words[1], game)
        if words[0] in FORECASTS:
            words += ["--battles", "12", "--jobs", "1"]
        if words[0] in ("new", "demo") and "--seed" not in words:
            words += ["--seed", "1"]
        return cli(*words)

    return run_example


@pytest.mark.parametrize("page", [page for page in MANUAL if examples(page)], ids=lambda page: page.name)
def test_a_pages_commands_run_in_order(page, run, monkeypatch):
    monkeypatch.setenv("OTRYAD_LANG", "ru" if ".ru" in page.suffixes else "en")
    for line in examples(page):
        assert run(line, alone=False).out


@pytest.mark.parametrize(
    ("code", "line"),
    [(code, line) for code, page in PAGES.items() for line in examples(page)],
    ids=lambda text: text.partition(" ")[0],
)
def test_the_example_in_a_commands_help_runs(code, line, run, monkeypatch):
    monkeypatch.setenv("OTRYAD_LANG", code)
    assert run(line, alone=True).out
