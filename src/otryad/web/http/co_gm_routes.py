"""All that a co-GM may ask for, within his own game. A route that is not named here is closed to him.

Name one only if it reads and changes nothing but that game, and gives him nothing that outlasts his link: no file of
the GM's, no player's link or bot's code, and no key of the dice.
"""

_DESK = """
GET  / /rules /roster /roster.xlsx /pack.toml /catalogue /orders /draft /mission /post /post/picture
GET  /map /map/backdrop /map/board /map/measure /sheets /sheets/{room} /campaign /campaign/chronicle
GET  /scenario /scenario.toml
GET  /forecast /forecast/balance /forecast/luck /forecast/progress /forecast/whatif
GET  /players /players/as/{unit} /players/as/{unit}/chronicle /players/as/{unit}/map
POST /roster/add /roster/edit /roster/load /roster/remove /roster/settings
POST /sheets/edit /sheets/move /sheets/save /sheets/try
POST /catalogue/add /catalogue/edit /catalogue/pack /catalogue/remove /catalogue/rename
POST /catalogue/rules/arrange /catalogue/rules/save /catalogue/rules/try
POST /map/backdrop/adjust /map/backdrop/remove /map/backdrop/upload
POST /map/hide /map/landmark /map/move /map/order /map/paint /map/remove /map/restore /map/size
POST /orders/alias /orders/correct /orders/deadline /orders/doctrine /orders/forget /orders/give /orders/late
POST /orders/late-habit /orders/paste /orders/post /orders/weigh /orders/withdraw
POST /draft/amend /draft/answer /draft/deed /draft/deed/keep /draft/retract /draft/roll /draft/value
POST /post/addressee /post/deadline /post/flag /post/format /post/prose /post/publish /post/reopen /post/telling
POST /post/sentence /post/sentence/add /post/sentence/restore
POST /forecast/start /forecast/cancel /forecast/balance/apply /forecast/balance/start
POST /forecast/whatif/rows /forecast/whatif/start
POST /mission/objective /mission/objective/remove
POST /ending/decide /ending/now
POST /mission/event /mission/event/move /mission/event/remove /mission/note
POST /campaign/next /campaign/scene /players/approve /players/send-back
"""
_API = """
GET    / /addressees /aliases /applications /battles /catalogue /chronicle /deadline /draft /fields /history /luck
GET    /ground /ground/backdrop /ground/backdrop/picture /map /measure /pack /players /post /roster /sentences
GET    /deeds /objectives /telling /thread
GET    /events /notes /scenario
POST   /events
PUT    /notes
PATCH  /events/{event}
DELETE /events/{event}
POST   /aliases /amendments /answers /applications/{link}/approve /applications/{link}/refuse /balance /balance/apply
POST   /battles /chances/{unit} /flags/{flag} /forecast /late-orders/{order} /orders /pack /places /publish /resolve
POST   /deeds/{order}/keep /end /objectives /review /roster /sentences /thread /thread/{post} /undo /units /whatif
POST   /scenes
PUT    /addressees/{unit} /deadline /definition /ground/backdrop /ground/size /late-orders /prose /telling
PUT    /units/{unit}/position
PATCH  /catalogue/{entry} /conditions /ground /ground/backdrop /pack /sentences/{sentence} /units/{unit}
PATCH  /objectives/{objective}
DELETE /aliases /amendments/{amendment} /catalogue/{entry} /ground /ground/backdrop /orders/{order} /places
DELETE /objectives/{objective} /sentences/{sentence} /units/{unit}
"""

FIRST_PAGE = "GET /"
"""The one route outside his game. For him it only leads to the games that his links open."""
OPEN_TO_CO_GMS = frozenset(
    f"{method} {prefix}{path}".removesuffix("/")
    for prefix, table in {"/games/{game}": _DESK, "/api/v1/games/{game}": _API}.items()
    for method, *paths in map(str.split, table.strip().splitlines())
    for path in paths
)
