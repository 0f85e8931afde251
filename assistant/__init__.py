"""The conversation, and the tools in LangChain's form."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from platewise.assistant.conversation import Assistant
    from platewise.assistant.model.chat import local_model
    from platewise.assistant.toolkit import langchain_tools
    from platewise.assistant.turns import Step, Turn

__all__ = ["Assistant", "Step", "Turn", "langchain_tools", "local_model"]

# Imported on first use, so that the command line starts at once.
_MODULE_OF = {
    "Assistant": "conversation",
    "Step": "turns",
    "Turn": "turns",
    "langchain_tools": "toolkit",
    "local_model": "model.chat",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULE_OF[name]}"), name)
