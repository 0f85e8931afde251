"""What the model may write: plain text, or one call whose arguments fit the tool's schema."""

import json
from collections.abc import Sequence
from typing import Any
from uuid import uuid4

from langchain_core.messages import ToolCall

from platewise.assistant.model.renderer import CALL
from platewise.tools.errors import PlatewiseError

_COMPACT = {"x-guidance": {"whitespace_flexible": False}, "additionalProperties": False}


def grammar_for(tools: Sequence[dict[str, Any]]) -> str:
    """In llguidance's Lark dialect, from OpenAI-style tool schemas."""
    functions = [tool["function"] for tool in tools]
    calls = [f"{json.dumps(one['name'] + ' ')} %json {json.dumps(one['parameters'] | _COMPACT)}" for one in functions]
    call = f' | " {CALL} " ({" | ".join(calls)})' if calls else ""
    return f"start: / [^<]+/{call}"


def read_call(written: str) -> ToolCall:
    """Strict, because a repaired call that was cut off can mean something else: 250 g becomes 25."""
    name, _, arguments = written.strip().removeprefix(CALL).strip().partition(" ")
    try:
        return ToolCall(name=name, args=json.loads(arguments), id=f"call_{uuid4().hex}")
    except ValueError as error:
        raise PlatewiseError("I couldn't work out what to look up. Try asking in fewer words.") from error
