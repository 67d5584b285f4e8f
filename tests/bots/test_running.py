import sys

import pytest


@pytest.mark.parametrize(("platform", "library"), [("telegram", "aiogram"), ("discord", "discord")])
def test_without_its_token_or_its_library_a_bot_says_what_to_do(cli, monkeypatch, home, platform, library):
    variable = f"OTRYAD_{platform.upper()}_TOKEN"
    monkeypatch.setitem(sys.modules, library, None)
    monkeypatch.delitem(sys.modules, f"otryad.bots.{platform}", raising=False)
    for token, advice in [("", variable), ("мой токен", "is not a token"), ("1:x", f"start.py bot {platform}")]:
        monkeypatch.setenv(variable, token)
        assert advice in cli("bot", platform, code=2).err
    assert not home.exists()
