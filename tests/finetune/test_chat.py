import json

import pytest
import torch
from peft import PeftModel
from safetensors.torch import load_file

from platewise.assistant.model.network import read_card
from platewise.finetune.chat.dialogues import write_dialogues
from platewise.finetune.chat.evaluate import score_conversations
from platewise.finetune.chat.train import Recipe, read_examples, train
from platewise.tools import PlatewiseError

RECIPE = Recipe(rank=4, rate=1e-2, examples_per_step=4, epochs=3)


@pytest.fixture
def examples(tmp_path, photos, renderer):
    write_dialogues([photos / "coffee.jpg"], 3, 1, tmp_path / "dialogues.jsonl")
    return read_examples(tmp_path / "dialogues.jsonl", renderer)


def test_dialogues_are_grounded_and_follow_from_the_seed(tmp_path):
    tallies = [write_dialogues([], 25, seed, tmp_path / name) for name, seed in (("a", 3), ("b", 3), ("c", 4))]
    assert all(tally["ungrounded"] == 0 and tally["turns"] > 60 for tally in tallies)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes() != (tmp_path / "c").read_bytes()


def test_an_example_with_nothing_to_learn_is_refused(tmp_path, renderer):
    (tmp_path / "bad.jsonl").write_text(json.dumps({"messages": [{"role": "user", "content": "hi"}]}))
    with pytest.raises(PlatewiseError, match="Line 1"):
        read_examples(tmp_path / "bad.jsonl", renderer)


def test_loss_falls_a_resumed_run_equals_a_whole_one_and_the_adapter_loads(tiny_network, examples, tmp_path):
    assert any(example.photos for example in examples)
    whole = train(tiny_network(), examples, [], RECIPE, tmp_path / "whole")
    train(tiny_network(), examples, [], RECIPE, tmp_path / "resumed", stop_after=4)
    resumed = train(tiny_network(), examples, [], RECIPE, tmp_path / "resumed")
    losses = json.loads((tmp_path / "whole" / "losses.json").read_text())
    assert sum(losses[-3:]) < sum(losses[:3])
    torch.testing.assert_close(*(load_file(folder / "adapter_model.safetensors") for folder in (whole, resumed)))
    assert read_card(resumed)["steps"] == {"done": len(losses), "planned": len(losses)}

    ids = torch.tensor([[1, 500, 600]])
    adapted = PeftModel.from_pretrained(tiny_network(), whole, strict_adapter_check="error")
    logits = adapted(input_ids=ids).logits
    assert not torch.allclose(logits, tiny_network()(input_ids=ids).logits, atol=1e-2)
    torch.testing.assert_close(adapted.merge_and_unload()(input_ids=ids).logits, logits, atol=1e-4, rtol=1e-4)

    with pytest.raises(PlatewiseError, match="other dialogues"):
        train(tiny_network(), examples[1:], [], RECIPE, tmp_path / "whole")


def test_scoring_tells_the_right_tool_from_the_right_call(scripted, tmp_path, photos):
    def call(food):
        return {"name": "search_foods", "args": {"foods": [food], "nutrient": "all"}}

    turns = [{"text": "food", "photo": False, "calls": [call("egg")]}] * 3
    (tmp_path / "test.jsonl").write_text(json.dumps({"turns": turns}))
    model = scripted(tuple(call("eggs").values()), "Here.", tuple(call("rice").values()), "Here.", "It has 9 kcal.")
    scores = score_conversations(model, tmp_path / "test.jsonl", photos / "coffee.jpg", None)
    assert scores == {"turns": 3, "right_tools": 0.667, "right_calls": 0.333, "fallback": 0.333}
