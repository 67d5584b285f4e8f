"""What all routes of the API share."""

from typing import Annotated, Any

from litestar.di import NamedDependency
from litestar.openapi import ResponseSpec
from litestar.params import QueryParameter, SkipValidation
from msgspec import Meta, Struct

from otryad.store.database import Store
from otryad.web.errors import Problem

Games = NamedDependency[SkipValidation[Store]]
Name = NamedDependency[str]
Fields = dict[str, Any]
# Litestar leaves a bound of zero out of the document, hence `gt=-1`.
Count = Annotated[int, Meta(gt=-1, le=2**31 - 1)]
AsUnit = Annotated[str | None, QueryParameter(description="Only what this unit's player may know.")]
_PROBLEMS = {
    400: "The request does not have the shape described here.",
    401: "The key is missing or wrong.",
    403: "A cookie is not enough: send the key.",
    404: "There is no such game.",
    409: "What was `seen` has changed since.",
    413: "The body is too large.",
    422: "The rules or the game refuse it.",
}
USUAL: dict[str, Any] = {
    "sync_to_thread": True,
    "status_code": 200,
    "responses": {
        code: ResponseSpec(Problem, description=text, generate_examples=False) for code, text in _PROBLEMS.items()
    },
}


class Body(Struct, forbid_unknown_fields=True):
    pass


class Noticed(Struct):
    notices: list[str]
