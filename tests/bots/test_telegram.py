"""The Telegram door, through aiogram and real HTTP."""

import asyncio
import io

import pytest
import pytest_asyncio
from aiohttp.test_utils import TestServer as Server
from PIL import Image

from otryad.bots.running import logging_without, run_bot
from otryad.games.game import change, look, reading
from otryad.games.players import chats, seats
from otryad.games.round import drafts, publishing
from otryad.store.database import StoreError
from otryad.text import InputError
from tests.bots.staging import drain, land_a_strike, skirmish
from tests.bots.standin import TOKEN, StandIn, chat_of, person

pytestmark = pytest.mark.asyncio
GROUP, SUPERGROUP, JACK = -100, -1_001_234_567_890, 5_000_000_000
OLD_FORWARD = {"forward_origin": {"type": "hidden_user", "date": 1422450181}}
TOPIC = {"message_thread_id": 9, "is_topic_message": True}


@pytest_asyncio.fixture
async def telegram(monkeypatch):
    standin = StandIn()
    async with Server(standin.app, host="127.0.0.1") as server:
        monkeypatch.setenv("OTRYAD_TELEGRAM_API", str(server.make_url("")))
        yield standin


@pytest_asyncio.fixture
async def start(telegram, store, clock):
    from otryad.bots.telegram import TelegramBot  # aiogram takes seconds to import, so not while collecting.

    bots = []

    async def started():
        bots.append(TelegramBot(store, TOKEN, clock))
        await bots[-1].sign_in()
        return bots[-1]

    yield started
    for each in bots:
        # Its own `close` sleeps a quarter of a second for TLS, which the stand-in does not speak.
        await (await each.api.session.create_session()).close()


@pytest_asyncio.fixture
async def bot(start):
    return await start()


@pytest.fixture
def turn(bot, clock):
    async def take():
        await bot.poll()
        await drain(bot.courier, clock)

    return take


@pytest_asyncio.fixture
async def raid(telegram, store, turn):
    game = skirmish(store)
    telegram.write(GROUP, f"/join {change(store, game, seats.invite)}")
    telegram.write(JACK, f"/start {change(store, game, seats.invite, 'Jack')}")
    await turn()
    telegram.sent.clear()
    return game


async def test_it_answers_its_own_commands_and_no_others(telegram, turn):
    for text in ("/roll@otryad_BOT d1 # <b>&", "/roll@other_bot d1", "/weather", "hello", None, "/БРОСОК\n1к1"):
        telegram.write(GROUP, text)
    telegram.write(GROUP, "/r d1", sender_chat=chat_of(GROUP), message_thread_id=3)
    telegram.write(GROUP, "/r d1", message_thread_id=9, is_topic_message=True)
    telegram.write(JACK, "hello")
    await turn()
    assert telegram.texts(GROUP)[:3] == [
        "Roll 1 · Вася (user7)\n1d1 (1) = 1 # <b>&",
        "Roll 2 · Вася (user7)\n1d1 (1) = 1",
        "Roll 3 · Club\n1d1 (1) = 1",
    ]
    topics = [each.get("message_thread_id") for each in telegram.sent if each["chat_id"] == str(GROUP)]
    assert topics == [None, None, None, "9"]
    assert all(f"/{name} " in telegram.texts(JACK)[0] for name in telegram.menu)
    assert "roll" in telegram.menu


async def test_neither_a_redelivery_nor_an_edit_rerolls(telegram, bot, start, clock):
    asked = telegram.write(GROUP, "/roll 10d100")
    await bot.poll()  # It is killed before it has confirmed the update or sent the answer.
    again = await start()
    telegram.push(edited_message=asked["message"] | {"text": "/roll 10d100+5", "edit_date": 1_800_000_100})
    telegram.write(GROUP, "/rolls")
    await again.poll()
    await drain(again.courier, clock)
    roll, edit, listed = telegram.texts(GROUP)
    assert listed == roll.removeprefix("Roll ").replace("\n", ": ")
    assert "changes nothing" in edit


async def test_an_order_that_waited_out_its_round_is_refused_but_a_wrong_clock_stops_no_live_one(
    telegram, store, raid, start, clock
):
    telegram.write(JACK, "/order I fire at Cultist", date=1_000_000_000)
    change(store, raid, publishing.publish)
    telegram.write(JACK, "/order I wait", date=4_000_000_000)
    again = await start()
    await again.poll()
    telegram.write(JACK, "/order I fire at Spy", date=1_000_000_000)
    await again.poll()
    await drain(again.courier, clock)
    stale, fresh, live = telegram.texts(JACK)[:3]
    assert "Round 2 has begun" in stale
    assert "your order is in" in fresh
    assert "your order is in" in live


async def test_update_ids_may_start_again_lower(telegram, bot, turn):
    telegram.write(GROUP, "/roll d6")
    await turn()
    await bot.poll()
    assert telegram.updates == []
    telegram.write(GROUP, "/roll d6")["update_id"] = 3
    await turn()
    assert len(telegram.texts(GROUP)) == 2


async def test_a_long_round_arrives_whole_with_its_map(telegram, store, raid, turn, pictures):
    change(store, raid, drafts.write_prose, text="<b>&amp; 😀 @all " * 700)
    change(store, raid, publishing.publish)
    await turn()
    parts = telegram.texts(GROUP)
    assert len(parts) > 2
    assert "".join(parts).count("<b>&amp;") == "".join(parts).count("＠all") == 700
    photo = [each for each in telegram.sent if each["chat_id"] == str(GROUP)][-1]["photo"]
    width, height = Image.open(io.BytesIO(photo)).size
    assert (len(photo) < 10_000_000, width + height <= 10_000, 1 / 20 <= width / height <= 20) == (True,) * 3


async def test_a_button_makes_the_pick(telegram, store, joust, turn):
    telegram.write(JACK, f"/join {change(store, joust, seats.invite, 'Ann')}")
    land_a_strike(store, joust)
    await turn()
    telegram.press(JACK, telegram.sent[-1]["buttons"][1]["callback_data"])
    await turn()
    assert (len(telegram.presses), "your pick is in" in telegram.texts(JACK)[-1]) == (1, True)
    with reading(store, joust) as journal:
        assert [answer.picks for answer in journal.draft().answers.values()] == [("graze",)]


@pytest.mark.parametrize(
    ("fault", "seconds"), [((429, "Too Many Requests", {"retry_after": 100}), 100), ((502, "Bad Gateway", {}), 30)]
)
async def test_a_chat_waits_out_a_failure_even_across_a_restart(telegram, store, raid, start, clock, fault, seconds):
    change(store, raid, publishing.publish)
    telegram.faults["sendMessage"] = [fault]
    failed_at = clock.now
    await (await start()).courier.make_rounds()
    again = await start()
    clock.now = failed_at + seconds - 1
    await again.courier.make_rounds()
    assert (len(telegram.texts(GROUP)), len(telegram.texts(JACK))) == (0, 1)
    await drain(again.courier, clock)
    assert len(telegram.texts(GROUP)) == 1


@pytest.mark.parametrize("returns_by", ["writing", "unblocking"])
async def test_a_player_who_blocked_the_bot_gets_his_reports_on_return(telegram, store, raid, turn, returns_by):
    change(store, raid, seats.revoke, "1")
    telegram.fail("sendMessage", 403, "Forbidden: bot was blocked by the user")
    for _round in range(2):
        change(store, raid, publishing.publish)
        await turn()
    assert (telegram.sent, look(store, raid, seats.list_seats)[0].state) == ([], "blocked")
    if returns_by == "writing":
        telegram.write(JACK, "/start")
    else:
        was, now = ({"user": person(4242), "status": status, "until_date": 0} for status in ("kicked", "member"))
        edit = {"chat": chat_of(JACK), "from": person(JACK), "date": 1, "old_chat_member": was}
        telegram.push(my_chat_member=edit | {"new_chat_member": now})
    await turn()
    assert [text[:7] for text in telegram.texts(JACK)[:2]] == ["Round 1", "Round 2"]
    assert look(store, raid, seats.list_seats)[0].state == "joined"


@pytest.mark.parametrize("learnt_from", ["an error", "the old chat", "the new chat"])
async def test_a_migrated_group_keeps_its_game_and_its_numbers(telegram, store, raid, turn, learnt_from):
    telegram.write(GROUP, "/roll d6")
    await turn()
    if learnt_from == "an error":
        telegram.fail("sendMessage", 400, "Bad Request: group chat was upgraded", migrate_to_chat_id=SUPERGROUP)
    elif learnt_from == "the old chat":
        telegram.write(GROUP, migrate_to_chat_id=SUPERGROUP)
    else:
        telegram.write(SUPERGROUP, migrate_from_chat_id=GROUP)
    change(store, raid, publishing.publish)
    await turn()
    telegram.write(SUPERGROUP, "/roll d6")
    await turn()
    assert [text[:7] for text in telegram.texts(SUPERGROUP)] == ["Round 1", "Roll 2 "]


async def test_a_deleted_topic_or_a_ban_on_pictures_loses_no_text(telegram, store, turn):
    telegram.write(
        GROUP, f"/join {change(store, skirmish(store), seats.invite)}", message_thread_id=9, is_topic_message=True
    )
    telegram.fail("sendMessage", 400, "Bad Request: message thread not found")
    telegram.fail("sendPhoto", 400, "Bad Request: not enough rights to send photos to the chat")
    await turn()
    change(store, "Raid", publishing.publish)
    await turn()
    assert [("photo" in each, each.get("message_thread_id")) for each in telegram.sent] == [
        (False, None),
        (False, "9"),
        (False, "9"),
        (True, "9"),
    ]


async def test_an_odd_update_holds_up_no_other_and_a_command_that_quotes_one_is_answered(telegram, bot, turn, caplog):
    forward = telegram.write(GROUP, "old news", **OLD_FORWARD)
    telegram.write(GROUP, "/roll d1", reply_to_message=forward["message"])
    telegram.push(message={"chat": "unheard of"})
    telegram.push(something_new={})
    telegram.write(GROUP, "/roll d1")["message"]["from"]["id"] = None
    telegram.write(GROUP, "/roll d1", entities=[{"type": 5}])
    await turn()
    assert (await bot.poll(), telegram.updates) == (0, [])
    assert [text[:6] for text in telegram.texts(GROUP)] == ["Roll 1", "Roll 2"]
    assert caplog.text.count("is skipped") == 2


@pytest.mark.parametrize(("failure", "answers"), [(RuntimeError, 1), (StoreError, 2)])
async def test_a_failure_skips_its_update_unless_it_is_the_databases(telegram, turn, monkeypatch, failure, answers):
    def fail_once(*arguments, **options):
        monkeypatch.setattr(chats, "meet", meet)
        raise failure("once")

    meet = chats.meet
    monkeypatch.setattr(chats, "meet", fail_once)
    for _each in range(2):
        telegram.write(GROUP, "/roll d1")
    await turn()
    await turn()
    assert (len(telegram.texts(GROUP)), bool(telegram.updates)) == (answers, failure is StoreError)


async def test_a_message_whose_receipt_is_odd_is_not_sent_again(telegram, turn, clock):
    telegram.receipt = OLD_FORWARD
    telegram.write(GROUP, "/roll d1")
    await turn()
    clock.now += 3600
    await turn()
    assert len(telegram.sent) == 1


async def test_a_reaction_is_no_edit(telegram, turn):
    asked = telegram.write(GROUP, "/roll d1")["message"]
    for seconds, text, answers in [(None, "/roll d1", 1), (9, "/roll d1", 1), (20, "/roll d2", 2), (30, "/roll d2", 2)]:
        telegram.push(edited_message=asked | {"text": text, "edit_date": seconds and asked["date"] + seconds})
        await turn()
        assert len(telegram.texts(GROUP)) == answers
    telegram.push(edited_message=asked | {"message_id": 999, "edit_date": asked["date"] + 30 * 86400})
    await turn()
    assert ["changes nothing" in text for text in telegram.texts(GROUP)] == [False, True]


@pytest.mark.parametrize("reopened", ["9", None])
async def test_rounds_wait_for_a_closed_topic_and_the_other_topics_do_not(telegram, store, turn, clock, reopened):
    telegram.write(GROUP, f"/join {change(store, skirmish(store), seats.invite)}", **TOPIC)
    await turn()
    telegram.sent.clear()
    telegram.closed = {"9": "TOPIC_CLOSED", None: "TOPIC_CLOSED"}
    for _round in range(2):
        change(store, "Raid", publishing.publish)
        await turn()
        assert look(store, "Raid", seats.list_seats)[0].state == "blocked"
    telegram.write(GROUP, "/roll d1", **TOPIC | {"message_thread_id": 4})
    await turn()
    assert (len(telegram.sent), look(store, "Raid", seats.list_seats)[0].state) == (1, "blocked")
    del telegram.closed[reopened]
    clock.now += 300
    await turn()
    assert [each.get("plain", "map")[:7] for each in telegram.sent] == ["Roll 1 ", "Round 1", "map", "Round 2", "map"]
    assert look(store, "Raid", seats.list_seats)[0].state == "joined"


async def test_a_reply_that_waits_for_the_main_topic_holds_up_no_round(telegram, store, turn):
    telegram.closed = {None: "TOPIC_CLOSED"}
    telegram.write(GROUP, "/roll d1")
    telegram.write(GROUP, f"/join {change(store, skirmish(store), seats.invite)}", **TOPIC)
    await turn()
    assert (len(telegram.sent), look(store, "Raid", seats.list_seats)[0].state) == (3, "joined")


@pytest.mark.parametrize("error", ["TOPIC_CLOSED", "chat not found", "CHAT_WRITE_FORBIDDEN", "SOMETHING_NEW"])
@pytest.mark.parametrize("sent_before", [0, 1])
async def test_a_chat_that_refuses_everything_loses_nothing(
    telegram, store, bot, raid, turn, clock, error, sent_before
):
    change(store, raid, seats.revoke, "Jack")
    change(store, raid, publishing.publish)
    for _text in range(sent_before):
        clock.now += 4
        await bot.courier.make_rounds()
    telegram.closed = {None: error}
    await turn()
    assert (len(telegram.sent), look(store, raid, seats.list_seats)[0].state) == (sent_before, "blocked")
    telegram.closed = {}
    clock.now += 3600
    await turn()
    assert [each.get("plain", "map")[:7] for each in telegram.sent] == ["Round 1", "map"]


async def test_a_chat_is_told_of_a_message_that_was_refused_for_its_own_fault(telegram, turn):
    telegram.fail("sendMessage", 400, "Bad Request: ENTITIES_TOO_LONG")
    for _each in range(2):
        telegram.write(GROUP, "/roll d1")
    await turn()
    notice, second = telegram.texts(GROUP)
    assert ("was refused here" in notice, second[:6]) == (True, "Roll 2")


async def test_polling_waits_when_told_and_stops_when_it_must(telegram, bot):
    telegram.fail("getUpdates", 429, "Too Many Requests", retry_after=17)
    telegram.fail("getUpdates", 500, "Internal")
    telegram.fail("getUpdates", 409, "Conflict: terminated by other getUpdates request")
    assert [await bot.poll(), await bot.poll()] == [17, 5]
    with pytest.raises(InputError, match="Another program"):
        await bot.poll()


async def test_the_whole_bot_runs_until_its_token_is_revoked(telegram, monkeypatch, capsys):
    monkeypatch.setenv("OTRYAD_TELEGRAM_TOKEN", f'"{TOKEN}" ')
    telegram.write(GROUP, "/roll d1")
    running = asyncio.create_task(asyncio.to_thread(run_bot, "telegram"))
    try:
        await asyncio.wait_for(telegram.arrived.wait(), 30)
    finally:
        telegram.fail("getUpdates", 401, "Unauthorized")
    with pytest.raises(InputError, match="does not take the token"):
        await running
    assert telegram.texts(GROUP) == ["Roll 1 · Вася (user7)\n1d1 (1) = 1"]
    assert "@Otryad_bot is running" in capsys.readouterr().err


async def test_the_token_reaches_no_log_and_no_error(telegram, bot, monkeypatch, capsys):
    for method in ("getUpdates", "getMe"):
        telegram.fail(method, 502, f"Cannot serve /bot{TOKEN}/{method}")
    with logging_without(TOKEN):
        await bot.poll()
    assert "/bot4242:***/getUpdates" in capsys.readouterr().err
    monkeypatch.setenv("OTRYAD_TELEGRAM_TOKEN", TOKEN)
    with pytest.raises(InputError, match=r"cannot be reached.*/bot4242:\*\*\*/getMe"):
        await asyncio.to_thread(run_bot, "telegram")
    for wrong in ("4242:another", "no-colon"):
        monkeypatch.setenv("OTRYAD_TELEGRAM_TOKEN", wrong)
        with pytest.raises(InputError, match="does not take the token"):
            await asyncio.to_thread(run_bot, "telegram")
