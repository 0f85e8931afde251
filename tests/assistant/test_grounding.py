import pytest
from hypothesis import given
from hypothesis import strategies as st

from platewise.assistant.grounding import Grounds
from platewise.assistant.reply import NO_SOURCE, Reply

RESULT = """Foods: white rice (150 g) and broccoli (80 g).
Likely range: 380 to 640 kcal.
The meal is a poor fit for weight loss.
The meal has 520 kcal, 31 g of protein and 1200 mg of sodium.
It is high in sodium for a meal.
Adding tofu (1 cup) gives 20 g of protein and 180 kcal. That makes 51 g of protein.
Adding lentils (1 cup) gives 18 g of protein and 230 kcal."""


@pytest.mark.parametrize(
    "sentence",
    [
        "It has 520 calories and 31g protein.",
        "Sodium comes to 1,200 mg.",
        "That is high in sodium.",
        "Try tofu (1 cup) for 20 g of protein.",
        "You said 1800 kcal.",
        "I see rice (150 g) and broccoli (80 g).",
        "Allow for 380-640 calories.",
        "That takes the meal to 51 g of protein.",
        "Enjoy!",
    ],
)
def test_what_a_source_gives_may_be_said(sentence):
    assert Grounds([RESULT], ["I aim for 1800 kcal"]).fault(sentence) is None


@pytest.mark.parametrize(
    "sentence",
    [
        "It has 521 kcal.",
        "It has 31 g of fat.",
        "It has 1200 g of sodium.",
        "It has 1200 mg of salt.",
        "It has about five hundred calories.",
        "Eat \N{VULGAR FRACTION ONE HALF} of it.",
        "It is low in sodium.",
        "Tofu gives 18 g of protein.",
        "I see white rice (80 g) and broccoli (150 g).",
        "The rice has 520 kcal.",
        "The meal has 640 kcal.",
        "The meal has 180 kcal.",
        "The meal has 51 g of protein.",
        "The meal has 300 kcal.",
        "It is not high in sodium.",
        "It is a poor fit for building muscle.",
        "It contains no gluten.",
        "It is soy-free.",
        "It suits vegans.",
        "I added it to your diary.",
        "Try salmon.",
        "It is safe for your allergy.",
        "I have logged it.",
    ],
)
def test_anything_else_may_not(sentence):
    assert Grounds([RESULT], ["is it 300 kcal? no salmon please"]).fault(sentence)


@given(st.integers(0, 5000) | st.just(520), st.sampled_from(["{} kcal", "about {}kcal", "({} calories)"]))
def test_an_energy_figure_passes_only_if_a_source_gave_it(kcal, form):
    passes = Grounds([RESULT]).fault(f"It is {form.format(kcal)}.") is None
    assert passes == (kcal == 520)


def shown(pieces):
    reply = Reply("", None)
    return [*(sentence for piece in pieces for sentence in reply.add(piece)), *reply.finish()], reply.fault


@given(st.integers(1, 30))
def test_sentences_come_out_whole_however_the_stream_is_cut(size):
    text = "Hello there. What are you having? Show me!"
    pieces = [text[at : at + size] for at in range(0, len(text), size)]
    assert shown(pieces) == (["Hello there.", "What are you having?", "Show me!"], None)


@pytest.mark.parametrize("text", ["An egg has 70 kcal.", "", "It goes on and", "Hello. Hello. Hello."])
def test_with_no_result_a_failed_reply_admits_to_having_no_source(text):
    sentences, fault = shown([text])
    assert fault
    assert sentences[-1] == NO_SOURCE
