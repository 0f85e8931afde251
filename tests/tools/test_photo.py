import pytest
import torch
from PIL import Image

from platewise.finetune.photo.nutrition5k import read_dishes
from platewise.tools import PlatewiseError, estimate_photo
from platewise.tools.photo.encoder import load_encoder
from platewise.tools.photo.estimate import estimator
from platewise.tools.photo.vif2 import feature_map


def test_an_everyday_photo_gets_its_food_and_a_range(photos):
    meal = estimate_photo(photos / "coffee.jpg")
    assert any(word in meal.items[0].name for word in ("coffee", "espresso"))
    low, high = meal.range["energy_kcal"]
    assert low <= meal.total.energy_kcal < high
    assert meal == estimate_photo((photos / "coffee.jpg").read_bytes())


def test_a_cat_and_a_blank_are_not_food(photos):
    for photo in (photos / "cat.jpg", Image.new("RGB", (300, 300), "white")):
        meal = estimate_photo(photo)
        assert (meal.is_food, meal.items, meal.total.energy_kcal) == (False, (), None)


def test_the_ingredients_change_the_estimate(photos):
    model, encoder = estimator()
    features = feature_map(encoder.photos([Image.open(photos / "coffee.jpg")]).patches)
    labels = [food.label for food in model.foods]

    def fat_g(label):
        shares = torch.eye(len(labels))[[labels.index(label)]]
        return model.fusion(features, model.predictor.embed(shares))[0, 1]

    assert fat_g("bacon") > fat_g("cantaloupe")


def test_the_shipped_weights_fit_their_training_plates(nutrition5k):
    dishes = read_dishes(nutrition5k)[::65]
    errors = [abs(estimate_photo(dish.photo).total.energy_kcal - dish.total("energy_kcal")) for dish in dishes]
    assert sum(errors) / len(errors) < 65


def test_an_open_clip_model_can_be_the_encoder(tmp_path, photos):
    import open_clip
    from safetensors.torch import save_file

    save_file(open_clip.create_model("ViT-S-32-alt").state_dict(), tmp_path / "random.safetensors")
    encoder = load_encoder(f"open_clip:ViT-S-32-alt:{tmp_path / 'random.safetensors'}")
    features = encoder.photos([Image.open(photos / "coffee.jpg")])
    assert features.pooled.shape == encoder.texts(["coffee"]).shape
    assert feature_map(features.patches).shape == (1, 49, 384)


def test_missing_weights_get_a_sentence(photos, monkeypatch):
    monkeypatch.setenv("PLATEWISE_PHOTO_WEIGHTS", str(photos / "cat.jpg"))
    with pytest.raises(PlatewiseError, match="no usable photo model"):
        estimate_photo(photos / "coffee.jpg")
