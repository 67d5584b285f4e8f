"""The GM's own picture under the map."""

import json
import math
import pickle
import re
import struct
import zlib

import pytest
from PIL import Image, ImageCms, ImageColor

from otryad.engine.registry import load_system
from otryad.games.game import change, look
from otryad.games.library import shelf
from otryad.games.map import backdrops, mapping
from otryad.games.players.player_reports import report_of
from otryad.games.posts.pictures import get_map
from otryad.games.round import drafts, publishing
from otryad.games.setup import sources
from otryad.report.picture import land, originals
from otryad.report.picture.files import MOST_JPEG_BYTES
from otryad.report.picture.looks import PLAIN
from otryad.store import pictures
from otryad.store.outbox import Message
from otryad.text import InputError, StaleError
from tests.field.pictures import inside, noise, opened, saved
from tests.games.test_chronicle import book

ROWS = "\\n".join(["......#......."] * 6)
SCENARIO = f"""
map = {{ square = 5, rows = "{ROWS}" }}
units = [{{ name = "Jack", player = true, at = "B2" }}, {{ name = "Foe", at = "M5" }}]
""".encode()
"""Jack sees columns A to G, the last of which is a wall."""
RED, BLUE = (255, 0, 0), (0, 0, 255)


def make(store, name="Game", data=None, **lining):
    system = load_system("skirmish")
    shelf.new_game(store, name, system, sources.from_scenario(system, SCENARIO).battle, seed=1)
    if data:
        change(store, name, backdrops.put_backdrop, data)
        change(store, name, backdrops.adjust_backdrop, **lining)


def publish(store):
    change(store, "Game", lambda game: (drafts.write_prose(game, title="On"), publishing.publish(game)))


def flat(colour, size=(280, 120)):
    return saved(Image.new("RGB", size, colour))


def shown(store, name="Game", **options):
    """The strongest channel of the backdrop that the GM is shown, if any."""
    files = inside(look(store, name, get_map, gm=True, **options))
    return "RGB"[max(range(3), key=opened(files[0]).getpixel((5, 5)).__getitem__)] if files else None


def decoded(data):
    return originals.pixels_of(pictures.digest_of(data), lambda _digest: data)


@pytest.mark.parametrize(
    ("kind", "square", "left", "top"), [("PNG", 20, 0, 0), ("WEBP", 17.3, 5.5, -7.25), ("PNG", 151.7, -33, 12.1)]
)
def test_twins_that_differ_only_under_the_fog_give_a_player_the_same_bytes(store, kind, square, left, top):
    one = noise(round(square * 15), round(square * 7))
    other = noise(*one.size, seed=2)
    # Even a pixel that the fog's edge or the map's only touches is a secret.
    seen = max(0, math.ceil(left)), max(0, math.ceil(top)), math.floor(left + 7 * square), math.floor(top + 6 * square)
    other.paste(one.crop(seen), seen)
    for name, image in {"One": one, "Other": other}.items():
        make(store, name, saved(image, kind, lossless=True), square=square, left=left, top=top)

    def both(*args, **options):
        return [look(store, name, get_map, *args, **options) for name in ("One", "Other")]

    for ending, options in [("svg", {}), ("svg", {"crop": True}), ("png", {"as_unit": "Jack"}), ("jpg", {})]:
        assert len(set(both(ending, **options))) == 1
    assert len(inside(both()[0])) == 1
    assert len(set(both(gm=True))) == 2
    for name in ("One", "Other"):
        change(store, name, backdrops.adjust_backdrop, fog=False)
    assert len(set(both())) == 2


def test_a_chronicle_has_the_picture_once_and_nothing_that_its_reader_has_not_seen(store):
    one, other = noise(280, 120), noise(280, 120, seed=2)
    other.paste(one.crop((0, 0, 140, 120)))
    for name, image in {"Game": one, "Other": other}.items():
        make(store, name, saved(image))
        for _round in range(3):
            change(store, name, lambda game: (drafts.write_prose(game, title="On"), publishing.publish(game)))

    def both(**reader):
        return [book(store, name, **reader) for name in ("Game", "Other")]

    for reader, versions in [({}, 1), ({"as_unit": "Jack"}, 1), ({"gm": True}, 2)]:
        books = both(**reader)
        assert len(set(books)) == versions
        assert books[0].count("data:image/jpeg") == 1
        assert books[0].count('href="#otryad-album-0"') >= 1
        ids = re.findall(r' id="([^"]+)"', books[0])
        assert len(ids) == len(set(ids))
        assert set(re.findall(r'href="#([^"]+)"', books[0])) <= set(ids)


def test_the_colour_that_a_jpeg_smears_across_the_fogs_edge_is_wiped_too(store):
    image = Image.new("RGB", (448, 192), "grey")
    for name, colour in {"One": RED, "Other": BLUE}.items():
        image.paste(colour, (224, 0, 448, 192))
        make(store, name, saved(image, "JPEG", subsampling=2))
    assert look(store, "One", get_map) == look(store, "Other", get_map)


def test_the_picture_lies_where_it_was_lined_up_and_the_terrain_shows_as_much_as_was_chosen(store):
    image = Image.new("RGB", (400, 200), BLUE)
    image.paste(RED, (90, 70, 110, 90))
    make(store, data=saved(image), square=20, left=30, top=10, terrain=0)

    def drawn():
        return opened(look(store, "Game", get_map, "png")).convert("RGB")

    def colour_of(column, row):
        west, north, cell = (file.width - 14 * 108) / 2, 192, 108
        return file.getpixel((west + (column + 0.5) * cell, north + (row + 0.5) * cell))

    file = drawn()
    for square, colour in {(3, 3): RED, (4, 3): BLUE, (3, 2): BLUE, (6, 3): BLUE}.items():
        assert colour_of(*square) == pytest.approx(colour, abs=6)
    assert min(colour_of(9, 3)) > 140
    change(store, "Game", backdrops.adjust_backdrop, terrain=100)
    file = drawn()
    assert colour_of(6, 3) == ImageColor.getrgb("#565a63")
    assert colour_of(3, 3) == pytest.approx(RED, abs=6)


def test_where_sight_is_not_worked_out_a_player_gets_none_of_the_picture(store, monkeypatch):
    make(store, data=flat(RED))
    with monkeypatch.context() as crowded:
        crowded.setattr(land, "MOST_SIGHT_LINES", 10)
        assert (inside(look(store, "Game", get_map)), shown(store)) == ([], "R")

    def kill(game):
        with game.setting_up() as battle:
            jack = next(iter(battle.units.values()))
            jack.wounds = jack.health

    change(store, "Game", kill)
    assert (inside(look(store, "Game", get_map, as_unit="Jack")), shown(store)) == ([], "R")


def test_no_metadata_reaches_any_reader(store):
    exif = Image.Exif()
    exif[0x010E] = "the lair"
    make(store, data=saved(noise(280, 120), "JPEG", exif=exif, comment="the lair", xmp=b"the lair"))
    files = [look(store, "Game", get_map, kind) for kind in ("svg", "png", "jpg")]
    assert not [
        file for file in (*files, *inside(files[0]), look(store, "Game", backdrops.uncovered)) if b"lair" in file
    ]


def test_a_jpeg_over_the_noisiest_picture_stays_small_and_a_chat_gets_that(store):
    make(store, data=saved(noise(1500, 650)), fog=False)
    sent = look(store, "Game", report_of, None, drawn=True).picture
    assert (opened(sent).format, len(sent) < MOST_JPEG_BYTES) == ("JPEG", True)
    assert [Message(picture=data).picture_name for data in (sent, flat(RED))] == ["map.jpg", "map.png"]


def test_it_is_stored_once_and_no_state_carries_it(store):
    data = saved(noise(280, 120))
    make(store, data=data)
    for step in range(3):
        change(store, "Game", mapping.paint, [mapping.Daub("height", "0", "1", [step])])
        change(store, "Game", backdrops.adjust_backdrop, left=step)
        change(store, "Game", mapping.shape_map, 15 + step, 7)
        change(store, "Game", backdrops.put_backdrop, data)
        publish(store)
    assert look(store, "Game", backdrops.get_backdrop).left == 2
    assert sum(map(pictures.is_picture, look(store, "Game", lambda game: game.parts()).values())) == 1
    assert len(pickle.dumps(look(store, "Game", lambda game: game.battle().ground))) < 2000


def test_old_rounds_keep_their_picture_through_undo_and_an_export(store):
    make(store)
    publish(store)
    assert b"backdrop" not in look(store, "Game", shelf.export_game)
    change(store, "Game", backdrops.put_backdrop, flat(RED))
    publish(store)
    change(store, "Game", backdrops.put_backdrop, flat(BLUE))
    change(store, "Game", publishing.undo)
    assert shown(store) == "R"
    publish(store)  # The later edit is made again.
    publish(store)
    change(store, "Game", backdrops.remove_backdrop)
    publish(store)
    exported = look(store, "Game", shelf.export_game)
    assert json.loads(exported)["version"] == 3
    shelf.import_game(store, json.dumps(json.loads(exported), indent=1).replace("/", "\\/").encode(), "Copy")
    originals._decoded.clear()
    for name in ("Copy", "Game"):
        assert [shown(store, name, round_number=n) for n in (1, 2, 3, 4)] == [None, "R", "B", None]


def test_an_export_whose_picture_was_swapped_is_refused(store):
    make(store, data=flat(RED))
    archive = json.loads(look(store, "Game", shelf.export_game))
    archive["parts"][pictures.digest_of(flat(RED))] = "AAAA"
    with pytest.raises(InputError, match="picture is missing or changed"):
        shelf.import_game(store, json.dumps(archive).encode(), "Copy")


def test_a_removed_map_comes_back_with_its_picture(store):
    make(store, data=flat(RED))
    change(store, "Game", mapping.remove_map)
    with pytest.raises(InputError, match="no map"):
        change(store, "Game", backdrops.put_backdrop, flat(BLUE))
    change(store, "Game", mapping.restore_map)
    assert shown(store) == "R"


def test_a_picture_of_another_size_is_fitted_afresh(store):
    make(store, data=flat(RED), left=9, terrain=70)
    change(store, "Game", backdrops.put_backdrop, flat(BLUE, (700, 100)))
    now = look(store, "Game", backdrops.get_backdrop)
    assert (now.square, now.left, now.terrain) == (50, 0, 70)


def test_lining_up_is_checked(store):
    make(store, data=flat(RED))
    for field, value in [("square", 0), ("square", math.nan), ("left", math.inf), ("top", -1e6), ("terrain", 101)]:
        with pytest.raises(InputError) as refusal:
            change(store, "Game", backdrops.adjust_backdrop, **{field: value})
        assert refusal.value.field == field
    with pytest.raises(StaleError):
        change(store, "Game", backdrops.adjust_backdrop, left=1, seen="another")
    assert "No part" in change(store, "Game", backdrops.adjust_backdrop, left=280)[0]
    assert shown(store) is None


def header_only(width, height):
    chunk = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)
    return flat(RED)[:12] + chunk + struct.pack(">I", zlib.crc32(chunk)) + flat(RED)[33:]


BAD = {
    "empty": (b"", "not a PNG"),
    "svg": (b"<svg/>", "not a PNG"),
    "gif": (saved(noise(9, 9), "GIF"), "not a PNG"),
    "wide": (header_only(5001, 5000), "5001 by 5000"),
    "vast": (header_only(10**6, 10**6), "25 million"),
    "heavy": (flat(RED) + bytes(originals.MAX_PICTURE_BYTES), "10 MB"),
} | {
    f"{kind} cut at {end}": (saved(noise(90, 90), kind)[:end], "damaged or cut short")
    for kind in ("PNG", "JPEG", "WEBP")
    for end in (14, 60, -300)
}


@pytest.mark.parametrize("name", BAD)
def test_a_bad_file_is_refused_with_its_cause(store, name):
    make(store)
    with pytest.raises(InputError, match=BAD[name][1]):
        change(store, "Game", backdrops.put_backdrop, BAD[name][0])
    assert look(store, "Game", backdrops.get_backdrop) is None


def test_a_game_keeps_only_so_many_pictures(store, monkeypatch):
    make(store, data=flat(RED))
    monkeypatch.setattr(pictures, "MAX_KEPT_BYTES", len(flat(RED)) + 100)
    with pytest.raises(InputError, match="keeps at most"):
        change(store, "Game", backdrops.put_backdrop, flat(BLUE))
    assert change(store, "Game", backdrops.put_backdrop, flat(RED)) == []


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "WEBP"])
def test_a_photo_is_turned_upright(kind):
    image, exif = Image.new("RGB", (64, 32), BLUE), Image.Exif()
    image.paste(RED, (0, 0, 32, 32))
    exif[0x0112] = 6
    upright = decoded(saved(image, kind, exif=exif))
    assert upright.size == (32, 64)
    assert upright.getpixel((16, 8)) == pytest.approx(RED, abs=6)


SRGB = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
BARE = ImageColor.getrgb(PLAIN)


@pytest.mark.parametrize(
    ("mode", "ink", "kind", "options", "colour"),
    [
        ("RGBA", (*RED, 0), "PNG", {}, BARE),
        ("RGBA", (*RED, 0), "WEBP", {"icc_profile": SRGB}, BARE),
        ("RGB", RED, "PNG", {"transparency": RED}, BARE),
        ("P", RED, "PNG", {"transparency": 0}, BARE),
        ("P", RED, "PNG", {"icc_profile": SRGB}, RED),
        ("LA", (9, 255), "PNG", {}, (9, 9, 9)),
        ("1", 1, "PNG", {}, (255, 255, 255)),
        ("I;16", 32896, "PNG", {}, (128, 128, 128)),
        ("CMYK", (0, 255, 255, 0), "JPEG", {}, RED),
        ("CMYK", (0, 255, 255, 0), "JPEG", {"icc_profile": SRGB}, RED),
        ("RGB", RED, "JPEG", {"icc_profile": b"broken", "progressive": True}, RED),
    ],
)
def test_any_kind_of_colour_comes_out_right(mode, ink, kind, options, colour):
    assert decoded(saved(Image.new(mode, (8, 8), ink), kind, **options)).getpixel((4, 4)) == pytest.approx(
        colour, abs=3
    )


@pytest.mark.parametrize("kind", ["PNG", "WEBP"])
def test_an_animation_gives_its_first_frame_and_a_warning(store, kind):
    make(store)
    first, second = (Image.new("RGB", (280, 120), colour) for colour in (RED, BLUE))
    warnings = change(store, "Game", backdrops.put_backdrop, saved(first, kind, save_all=True, append_images=[second]))
    assert ("first frame" in warnings[0], shown(store)) == (True, "R")


def test_the_command_puts_lines_up_shows_and_removes_it(cli, store, tmp_path):
    make(store)
    (file := tmp_path / "really a png.jpg").write_bytes(flat(RED))
    cli("backdrop", "Game", str(file), "--square", "19.5", "--left", "-3", "--no-fog")
    now = look(store, "Game", backdrops.get_backdrop)
    assert (now.square, now.left, now.fog) == (19.5, -3, False)
    assert "280 by 120" in cli("backdrop", "Game").out
    cli("map", "Game", "--crop", "-o", str(tmp_path / "close.svg"))
    assert (tmp_path / "close.svg").read_bytes() == look(store, "Game", get_map, crop=True)
    cli("backdrop", "Game", "--remove")
    assert shown(store) is None
