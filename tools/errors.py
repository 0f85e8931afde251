"""The one error that is meant for people to read."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pydantic import ValidationError


class PlatewiseError(Exception):
    """Something the user can put right. The message gives the cause and the remedy."""


def explain(error: "ValidationError") -> str:
    """The first problem, as in "goal: Field required."."""
    first = error.errors()[0]
    return ": ".join([*(str(part)[:40] for part in first["loc"]), first["msg"]]) + "."
