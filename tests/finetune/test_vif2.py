from collections import Counter
from dataclasses import replace
from random import Random

import pytest
import torch
from PIL import Image

from platewise.finetune.photo.dishes import Dish
from platewise.finetune.vif2 import network as networks
from platewise.finetune.vif2.experiment import Experiment, run_experiment, split
from platewise.finetune.vif2.ingredients import Vocabulary, synonyms, with_noise
from platewise.finetune.vif2.network import Network
from platewise.finetune.vif2.recipes import BACKBONES, RECIPES
from platewise.finetune.vif2.score import protocols
from platewise.finetune.vif2.train import train
from platewise.finetune.vif2.voting import count_votes, elected, views
from platewise.tools import PlatewiseError
from platewise.tools.photo.encoder import Features

QUICK = replace(RECIPES["laptop"], epochs=2, batch=4, side_px=32)


class Colours:
    """An encoder that sees a photo's mean colour."""

    identity = "colours"

    def __init__(self, folder=None):
        self.folder = folder

    def texts(self, texts):
        return torch.tensor([[Random(text + axis).gauss(0, 0.01) for axis in "rgb"] for text in texts])

    def photos(self, photos):
        return Features(torch.tensor([photo.resize((1, 1)).getpixel((0, 0)) for photo in photos]) / 255, None)


@pytest.fixture(autouse=True)
def small(monkeypatch):
    monkeypatch.setattr(networks, "_HEAD_WIDTH", 32)
    monkeypatch.setitem(BACKBONES, "tiny", replace(BACKBONES["resnet50"], timm_name="resnet10t"))


@pytest.fixture
def dishes(tmp_path):
    """Bacon and melon, which differ only in one shade of their photos."""
    made = []
    for number in range(20):
        name, kcal, colour = [("bacon", 400, (255, 0, 0)), ("melon", 40, (0, 255, 0))][number % 2]
        Image.new("RGB", (40, 40), (*colour[:2], number)).save(tmp_path / f"{number}.png")
        made.append(Dish(f"{number:02}", ((tmp_path / f"{number}.png",),), {"energy_kcal": kcal}, {name: 1}))
    return made


@pytest.mark.parametrize(
    ("backbone", "site"),
    [
        *(("resnet50", site) for site in BACKBONES["resnet50"].sites),
        ("resnet101", "block2"),
        *(("inception_v3", site) for site in BACKBONES["inception_v3"].sites),
        *(("vit_b16", site) for site in ("input", "block8")),
        ("resnet50", "none"),
    ],
)
def test_the_ingredients_reach_every_estimate_from_every_site(backbone, site):
    torch.manual_seed(0)
    side_px = 299 if site.endswith("aux") else 80
    network = Network(backbone, site, side_px, 8, pretrained=False).train()
    ingredients = torch.randn(2, 8, requires_grad=True)
    outputs = network(torch.randn(2, 3, side_px, side_px), ingredients)
    assert [output.shape for output in outputs] == [(2, 5)] * (2 if site.endswith("aux") else 1)
    for output in outputs:
        (gradient,) = torch.autograd.grad(output[0].sum(), ingredients, retain_graph=True, materialize_grads=True)
        assert bool(gradient.any()) == (site != "none")


def test_a_site_of_another_backbone_is_refused():
    with pytest.raises(PlatewiseError, match="input, block4, block8, none"):
        Network("vit_b16", "mixed6e", 32, 8, pretrained=False)


def test_noise_swaps_half_the_names_and_cuts_half_the_lists():
    names, rng = ["lettuce", "bacon", "white rice", "tomatoes"], Random(0)
    lists = [with_noise(names, RECIPES["paper"], rng) for _ in range(2000)]
    drawn = [name for one in lists for name in one]
    assert set(drawn) == {*names, *(synonym for name in names for synonym in synonyms(name))}
    assert sum(name in names for name in drawn) / len(drawn) == pytest.approx(0.5, abs=0.03)
    assert sum(len(one) < 4 for one in lists) / len(lists) == pytest.approx(0.5 * 0.75, abs=0.03)
    assert all(lists)


@pytest.mark.parametrize("recipe", [QUICK, replace(RECIPES["paper"], epochs=2, batch=4, side_px=32)])
def test_resumed_equals_uninterrupted(dishes, tmp_path, recipe):
    def trained(run, stop_after=None):
        torch.manual_seed(0)
        network = Network("tiny", "block2", 32, 3, pretrained=False)
        return train(
            network, dishes, Vocabulary(["bacon", "melon"], Colours()), recipe, tmp_path / run, stop_after
        ), network

    whole, first = trained("whole")
    trained("parts", stop_after=1)
    parts, second = trained("parts")
    assert parts == whole and whole[1] < whole[0]
    torch.testing.assert_close(first.state_dict(), second.state_dict())
    with pytest.raises(PlatewiseError, match="other photos or settings"):
        train(first, dishes[1:], Vocabulary(["bacon", "melon"], Colours()), recipe, tmp_path / "parts")


def test_an_experiment_learns_votes_and_scores(dishes, tmp_path, monkeypatch):
    monkeypatch.setattr("platewise.finetune.vif2.experiment.load_encoder", Colours)
    plan = Experiment("tiny", "block2", replace(QUICK, epochs=15, rate=2e-3), views=4, thresholds=[3], pretrained=False)
    figures = run_experiment(plan, dishes, Colours(tmp_path), tmp_path / "run")
    voted = figures["ingredients"]["voted_3"]
    assert (figures["trained"], figures["scored"], voted["ingredient_f1"]) == (16, 4, 1)
    assert [*voted["protocol_1"]] == ["energy_kcal"] and voted["protocol_1"]["energy_kcal"]["mae"] < 90  # a guess: 180


def test_a_test_split_is_scored_and_never_trained_on(dishes):
    marked = [replace(dish, is_test=at < 3, fold=None if at < 3 else at % 2) for at, dish in enumerate(dishes)]
    assert split(marked, None) == (marked[3:], marked[:3])
    assert split(marked, 0) == (marked[3::2], marked[4::2])


def test_a_name_needs_enough_votes(dishes, tmp_path):
    def namer():
        return lambda view: {"bacon", *(["ash"] if len({*view.getpixel((20, 20))}) == 1 else [])}

    assert len({view.tobytes() for view in views(Image.effect_mandelbrot((64, 64), (-2, -1, 1, 2), 50), 8)}) == 8
    (votes,) = count_votes([dishes[0].photo], 9, namer, tmp_path / "votes")
    assert votes == Counter(bacon=9, ash=2) == count_votes([dishes[0].photo], 9, None, tmp_path / "votes")[0]
    assert (elected(votes, 2), elected(votes, 3)) == (["ash", "bacon"], ["bacon"])


def test_protocol_2_takes_each_videos_best_frame():
    estimates, truths = torch.tensor([[90.0], [130], [250]]).expand(-1, 5), torch.tensor([[100.0], [200]]).expand(-1, 5)
    scores = protocols(estimates, truths, [2, 1])
    assert scores["protocol_1"]["energy_kcal"] == {"mae": 30, "percent": 22.5}
    assert scores["protocol_2_oracle"]["energy_kcal"] == {"mae": 30, "percent": 20}
    assert protocols(estimates[:2], truths[:1], [2])["protocol_2_oracle"]["energy_kcal"]["mae"] == 10
