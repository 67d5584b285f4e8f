from tools.surface import promised, surface


def test_nothing_that_a_release_offered_is_gone_and_all_that_is_new_is_listed():
    offered = surface()
    assert not promised() - offered, "programs rely on these: put them back"
    assert not offered - promised(), "if these are meant to be public for ever, run tools/surface.py"
