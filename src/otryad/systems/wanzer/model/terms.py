"""The game's closed lists of terms. Their values are part of the save format."""

from enum import StrEnum


class Stat(StrEnum):
    POWER = "power"
    SPEED = "speed"
    AGILITY = "agility"
    ACCURACY = "accuracy"
    GUIDANCE = "guidance"
    SCAN = "scan"
    STEALTH = "stealth"
    LINK = "link"


class Result(StrEnum):
    """How a roll came out. A triumph is a success too, and differs from one only for a few skills."""

    MISS = "miss"
    PARTIAL = "partial"
    SUCCESS = "success"


class Range(StrEnum):
    ADJACENT = "adjacent"
    NEAR = "near"
    FAR = "far"
    HORIZON = "horizon"


RANGES = tuple(Range)
ADJACENT = Range.ADJACENT
RANK = {band: rank for rank, band in enumerate(RANGES)}


class Frame(StrEnum):
    TORSO = "torso"
    RIGHT_ARM = "right_arm"
    LEFT_ARM = "left_arm"
    LEGS = "legs"


FRAMES = tuple(Frame)
ARMS = (Frame.RIGHT_ARM, Frame.LEFT_ARM)
LIMBS = (*ARMS, Frame.LEGS)


class Mount(StrEnum):
    """In the order in which a main weapon is looked for."""

    RIGHT_HAND = "right_hand"
    LEFT_HAND = "left_hand"
    RIGHT_SHOULDER = "right_shoulder"
    LEFT_SHOULDER = "left_shoulder"


HANDS = (Mount.RIGHT_HAND, Mount.LEFT_HAND)
SHOULDERS = (Mount.RIGHT_SHOULDER, Mount.LEFT_SHOULDER)
MOUNTS = HANDS + SHOULDERS
ARM_OF = dict(zip(MOUNTS, ARMS * 2, strict=True))
TWIN = dict(zip(MOUNTS, HANDS[::-1] + SHOULDERS[::-1], strict=True))


class Tag(StrEnum):
    """The tags of weapons and gear. Those of a machine's own state are fields of its sheet."""

    IMPACT = "impact"
    PIERCING = "piercing"
    THERMAL = "thermal"
    CUTTING = "cutting"
    EMP = "emp"
    SHOULDER = "shoulder"
    AUTO = "auto"
    RELOAD = "reload"
    SALVO = "salvo"
    SPREAD = "spread"
    POWERFUL = "powerful"
    AREA = "area"
    SECTOR = "sector"
    VACUUM = "vacuum"
    PRECISE = "precise"
    TWO_HANDED = "two_handed"
    MELEE = "melee"
    LONG = "long"
    HEAT_SEEKING = "heat_seeking"
    GUIDED = "guided"
    SMOKE = "smoke"
    ARTILLERY = "artillery"
    ASSAULT = "assault"
    SHIELD = "shield"
    SUPPLY = "supply"
    REPAIR = "repair"
    OVERHEAT = "overheat"
    JUMP = "jump"


class Plating(StrEnum):
    """A type of armour, named for the damage that it stops."""

    IMPACT = "impact"
    PIERCING = "piercing"
    THERMAL = "thermal"


class Kind(StrEnum):
    """A `vehicle` is a tank, a carrier or a boat; an `aircraft` is any flier but a helicopter."""

    WANZER = "wanzer"
    VEHICLE = "vehicle"
    HELICOPTER = "helicopter"
    AIRCRAFT = "aircraft"


FLIERS = (Kind.HELICOPTER, Kind.AIRCRAFT)


class Going(StrEnum):
    FLAT = "flat"
    ROUGH = "rough"
    IMPASSABLE = "impassable"


class Jam(StrEnum):
    """What an electromagnetic pulse can do."""

    ARMS = "jam_arms"
    LEGS = "jam_legs"
    GUIDANCE = "jam_guidance"
    INFO = "jam_info"
    COMPUTERS = "jam_computers"
    IFF = "jam_iff"


SILENCED_BY = {Jam.ARMS: HANDS, Jam.GUIDANCE: SHOULDERS}


class Pick(StrEnum):
    """The options on the moves' own lists."""

    BEST_WAY = "best_way"
    WEAKEST_FOE = "weakest_foe"
    WORST_FOE = "worst_foe"
    TROUBLE = "trouble"
    TRUE_POSITION = "true_position"
    IN_CONTROL = "in_control"
    KEY_POSITIONS = "key_positions"

    DESIGN = "design"
    AIMING_AT = "aiming_at"
    BADLY_PLACED = "badly_placed"
    IN_TOUCH_WITH = "in_touch_with"
    MAIN_THREAT = "main_threat"
    LATER = "later"

    CONTROL = "control"
    TAKE_LESS = "take_less"
    DEAL_MORE = "deal_more"
    COW = "cow"
    KNOCK_DOWN = "knock_down"
    KEEP_BALANCE = "keep_balance"

    INTERPOSE = "interpose"
    SOFTEN = "soften"
    OPEN_UP = "open_up"
    PUNISH = "punish"

    ARRIVE = "arrive"
    OUTRUN = "outrun"
    OUTFLANK = "outflank"
    ESCAPE = "escape"

    GET_THROUGH = "get_through"
    NO_DELAY = "no_delay"

    PATCH = "patch"
    MEND = "mend"
    DEVICE = "device"

    JAM_ARMS = "jam_arms"
    JAM_LEGS = "jam_legs"
    JAM_GUIDANCE = "jam_guidance"
    JAM_INFO = "jam_info"
    JAM_COMPUTERS = "jam_computers"
    JAM_IFF = "jam_iff"

    PAST_COVER = "past_cover"
    HARDER = "harder"
