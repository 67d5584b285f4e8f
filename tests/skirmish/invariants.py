from otryad.field.plane import distance


def check(played):
    for fighter in played.after.units.values():
        before = played.before.units[fighter.id]
        assert before.wounds <= fighter.wounds <= fighter.health
        assert before.grenades - 1 <= fighter.grenades <= before.grenades
        assert before.can_act or (not fighter.can_act and distance(before, fighter) == 0)
        assert all(fighter.id in played.after.units[foe].engaged_with for foe in fighter.engaged_with)
