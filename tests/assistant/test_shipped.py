"""The real weights, as a user has them."""

import json
import re
import subprocess
import sys

from platewise.assistant import Assistant, langchain_tools, local_model
from platewise.assistant.model.network import SHIPPED_ADAPTER, read_card
from platewise.tools.nutrients import figure

OFFLINE = """
import sys
attempts = []
def refuse(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo"):
        attempts.append(arguments)
        raise OSError("offline")
sys.addaudithook(refuse)
from platewise.assistant.cli.main import main
try:
    main()
finally:
    assert not attempts, attempts
"""


def test_the_adapter_finished_its_training():
    steps = read_card(SHIPPED_ADAPTER)["steps"]
    assert steps["done"] == steps["planned"]


def test_a_conversation_about_a_photo(photos):
    assistant = Assistant()
    photo = assistant.chat(photo=photos / "coffee.jpg")
    goal = assistant.chat("I'm slimming down, does this work for me?")
    more = assistant.chat("How do I get extra protein in?")
    food = assistant.chat("how much fibre is in a pear")
    assert figure("calories", photo.meal.total.energy_kcal) in photo.reply
    assert [call.model_dump() for turn in (goal, more, food) for call in turn.tool_calls] == [
        {"name": "assess_meal", "args": {"goal": "weight_loss"}},
        {"name": "suggest_foods", "args": {"nutrient": "protein", "change": "more"}},
        {"name": "search_foods", "args": {"foods": ["pear"], "nutrient": "fiber"}},
    ]
    assert all(turn.written_by == "model" and turn.sources for turn in (photo, goal, more, food))
    assert photo.meal.figure("protein") in more.reply


def test_a_photo_of_a_cat_gets_no_number(photos):
    turn = Assistant().chat("how many calories here?", photos / "cat.jpg")
    assert not turn.meal.is_food
    assert not re.search(r"\d", turn.reply)


def test_chatting_opens_no_connection_once_the_models_are_there(photos):
    Assistant().chat("<image> hello", photos / "coffee.jpg")
    line = json.dumps({"photo": str(photos / "coffee.jpg")})
    command = [sys.executable, "-c", OFFLINE, "chat", "--json"]
    result = subprocess.run(command, input=line, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert json.loads(result.stdout)["meal"]["is_food"]


def test_the_base_model_answers_zero_shot():
    model = local_model("none").model_copy(update={"max_tokens": 30})
    assert model.known_tools is None
    assert "paris" in model.invoke("What is the capital of France?").text.lower()


def test_four_bit_weights_still_route(monkeypatch):
    monkeypatch.setenv("PLATEWISE_FOUR_BIT", "true")
    message = (
        local_model()
        .bind_tools(langchain_tools())
        .invoke([("system", "You are Platewise, a diet assistant."), ("user", "How much iron is in spinach?")])
    )
    assert [call["name"] for call in message.tool_calls] == ["search_foods"]
