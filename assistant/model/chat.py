"""SmolVLM as a LangChain chat model that sees photos and calls tools."""

import codecs
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path
from threading import Lock
from typing import Any

from langchain_core.callbacks import CallbackManagerForLLMRun
from langchain_core.language_models import BaseChatModel, LanguageModelInput
from langchain_core.language_models.chat_models import generate_from_stream
from langchain_core.messages import AIMessage, AIMessageChunk, BaseMessage
from langchain_core.outputs import ChatGenerationChunk, ChatResult
from langchain_core.runnables import Runnable
from langchain_core.tools import BaseTool
from langchain_core.utils.function_calling import convert_to_openai_tool

from platewise.assistant.model.decoder import Decoder
from platewise.assistant.model.grammar import grammar_for, read_call
from platewise.assistant.model.network import SHIPPED_ADAPTER, load_network, load_renderer, read_card
from platewise.assistant.model.renderer import CALL, Renderer
from platewise.tools.errors import PlatewiseError
from platewise.tools.settings import Settings

_loading = Lock()


class LocalChatModel(BaseChatModel):
    renderer: Renderer
    decoder: Decoder
    known_tools: frozenset[str] | None = None  # those that an adapter was trained on; None without an adapter
    max_tokens: int = 240
    should_stop: Callable[[], object] = bool  # asked after each token, so that an unwanted reply isn't finished

    @property
    def _llm_type(self) -> str:
        return "platewise-smolvlm"

    def bind_tools(
        self, tools: Sequence[dict[str, Any] | type | Callable[..., Any] | BaseTool], **options: Any
    ) -> Runnable[LanguageModelInput, AIMessage]:
        schemas = [convert_to_openai_tool(tool) for tool in tools]
        known = self.known_tools
        return self.bind(tools=[one for one in schemas if known is None or one["function"]["name"] in known])

    def _generate(
        self,
        messages: list[BaseMessage],
        stop: list[str] | None = None,
        run_manager: CallbackManagerForLLMRun | None = None,
        **options: Any,
    ) -> ChatResult:
        return generate_from_stream(self._stream(messages, stop, run_manager, **options))

    def _stream(
        self,
        messages: list[BaseMessage],
        stop: list[str] | None = None,
        run_manager: CallbackManagerForLLMRun | None = None,
        **options: Any,
    ) -> Iterator[ChatGenerationChunk]:
        if stop:
            raise PlatewiseError("The local chat model takes no stop sequences.")
        tools = options.get("tools", ())
        prompt = self.renderer.render(messages, tools if self.known_tools is None else ())
        tokens = self.decoder.write(prompt, grammar_for(tools), self.max_tokens)
        written = ""
        for piece in codecs.iterdecode(tokens, "utf-8", "ignore"):
            if self.should_stop():
                tokens.close()
                written = ""
                break
            written += piece
            if CALL[0] not in written:  # the grammar allows that character only in a call
                yield ChatGenerationChunk(message=AIMessageChunk(content=piece.lstrip() if piece == written else piece))
        calls = [read_call(written)] if CALL[0] in written else []
        yield ChatGenerationChunk(message=AIMessageChunk(content="", tool_calls=calls, chunk_position="last"))


def local_model(adapter: str | None = None) -> LocalChatModel:
    """The model with an adapter's folder, or "none" for zero-shot. Each is loaded once and shared."""
    settings = Settings()
    adapter = adapter or settings.adapter
    folder = None if adapter == "none" else Path(adapter or SHIPPED_ADAPTER).expanduser()
    with _loading:
        return _load(folder, settings.four_bit)


@cache
def _load(adapter: Path | None, four_bit: bool) -> LocalChatModel:
    known_tools = frozenset(read_card(adapter)["tools"]) if adapter else None
    network = load_network(adapter, four_bit)
    renderer = load_renderer(network)
    return LocalChatModel(renderer=renderer, decoder=Decoder(network, renderer.tokenizer), known_tools=known_tools)
