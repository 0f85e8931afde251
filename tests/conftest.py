import re
import socket
from pathlib import Path

import pytest
from hypothesis import settings
from langchain_core.language_models import BaseChatModel
from langchain_core.language_models.chat_models import generate_from_stream
from langchain_core.messages import AIMessageChunk
from langchain_core.outputs import ChatGenerationChunk
from PIL import Image
from skimage import data

from platewise.tools.catalog.everyday import everyday
from platewise.tools.meals.meal import Meal, item_of
from platewise.tools.photo.servings import with_wide_ranges

settings.register_profile("quick", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def shared_catalog(tmp_path_factory):
    return tmp_path_factory.mktemp("catalog")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, shared_catalog, monkeypatch):
    """Each test has its own user folder. They share one index, which is never written to once built."""
    folder = tmp_path_factory.mktemp("home")
    (folder / "catalog").symlink_to(shared_catalog)
    monkeypatch.setenv("PLATEWISE_HOME", str(folder))
    return folder


@pytest.fixture(scope="session")
def photos(tmp_path_factory):
    folder = tmp_path_factory.mktemp("photos")
    Image.fromarray(data.coffee()).save(folder / "coffee.jpg", quality=92)
    Image.fromarray(data.chelsea()).save(folder / "cat.jpg", quality=92)
    return folder


@pytest.fixture
def lunch():
    amounts = {"white rice": 200, "chicken breast": 60, "broccoli": 80}
    return with_wide_ranges(Meal(items=tuple(item_of(everyday(name), grams) for name, grams in amounts.items())))


@pytest.fixture(scope="session")
def nutrition5k():
    folder = Path(__file__).parents[2] / "shared" / "data" / "nutrition5k"
    if not folder.is_dir():
        pytest.skip("needs Nutrition5k in ../shared/data")
    return folder


@pytest.fixture
def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@pytest.fixture(scope="session")
def tiny_network():
    """Makes a random model of SmolVLM's architecture and vocabulary, the same one each time."""
    import torch
    from transformers import AutoConfig, AutoModelForImageTextToText

    from platewise.tools.pretrained import CHAT_MODEL

    def make():
        config = AutoConfig.from_pretrained(CHAT_MODEL.fetch())
        small = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 2, "num_attention_heads": 2}
        config.text_config.update(small | {"num_key_value_heads": 1, "head_dim": 16, "initializer_range": 0.2})
        config.vision_config.update(small | {"image_size": 128})
        torch.manual_seed(0)
        return AutoModelForImageTextToText.from_config(config, dtype=torch.float32).eval()

    return make


@pytest.fixture(scope="session")
def renderer(tiny_network):
    from platewise.assistant.model.network import load_renderer

    return load_renderer(tiny_network())


class Scripted(BaseChatModel):
    """Says each thing in its script in turn: a (tool, arguments) pair, a text, or a function of the last message."""

    script: list
    prompts: list
    _llm_type = "scripted"

    def bind_tools(self, tools, **_):
        return self

    def _generate(self, messages, **_):
        return generate_from_stream(self._stream(messages))

    def _stream(self, messages, *_, **__):
        self.prompts.append(messages)
        line = self.script.pop(0)
        if isinstance(line, tuple):
            call = {"name": line[0], "args": line[1], "id": f"id{len(self.prompts)}"}
            yield ChatGenerationChunk(message=AIMessageChunk("", tool_calls=[call]))
        else:
            for piece in re.findall(r"(?s).{1,3}|^$", line(messages[-1].text) if callable(line) else line):
                yield ChatGenerationChunk(message=AIMessageChunk(piece))


@pytest.fixture
def scripted():
    return lambda *script: Scripted(script=list(script), prompts=[])


@pytest.fixture
def sees_lunch(lunch, monkeypatch):
    """Every photo is estimated as the lunch."""
    monkeypatch.setattr("platewise.tools.photo.estimate.estimate_photo", lambda _: lunch)
