import pytest
from hypothesis import given
from hypothesis import strategies as st

from platewise.assistant.grounding import Grounds
from platewise.assistant.reply import NO_SOURCE, Reply

RESULT = """The meal has 520 kcal, 31 g of protein and 1200 mg of sodium.
It is high in sodium for a meal.
Adding tofu (1 cup) gives 20 g of protein and 180 kcal.
Adding lentils (1 cup) gives 18 g of protein and 230 kcal."""


@pytest.mark.parametrize(
    "sentence",
    [
        "It has 520 calories and 31g protein.",
        "Sodium comes to 1,200 mg.",
        "That is high in sodium.",
        "Try tofu (1 cup) for 20 g of protein.",
        "You said 1800 kcal.",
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
        "Try salmon.",
        "It is safe for your allergy.",
        "I have logged it.",
    ],
)
def test_anything_else_may_not(sentence):
    assert Grounds([RESULT]).fault(sentence)


@given(st.integers(0, 5000), st.sampled_from(["{} kcal", "about {}kcal", "({} calories)", "100 to {} kcal"]))
def test_an_energy_figure_passes_only_if_a_source_gave_it(kcal, form):
    passes = Grounds([RESULT, "Likely range: 100 to 520 kcal."]).fault(f"It is {form.format(kcal)}.") is None
    assert passes == (kcal in (520, 180, 230, 100))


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
