import numpy as np
import pytest
import torch
from PIL import Image
from skimage import data

from platewise.finetune.photo.examples import trainable
from platewise.finetune.photo.sets import read_dishes
from platewise.tools import PlatewiseError, correct_meal, estimate_meal, estimate_photo
from platewise.tools.meals.meal import Meal
from platewise.tools.photo.encoder import load_encoder
from platewise.tools.photo.estimate import estimator
from platewise.tools.photo.question import ask
from platewise.tools.photo.servings import Reading, read_photo
from platewise.tools.photo.views import Views, look_at
from platewise.tools.photo.vif2 import feature_map


def place(name):
    return [food.name for food in estimator()[0].sights.foods].index(name)


def test_an_everyday_photo_gets_its_food_and_a_range(photos):
    meal = estimate_photo(photos / "coffee.jpg")
    assert any(word in meal.items[0].name for word in ("coffee", "espresso"))
    low, high = meal.range["energy_kcal"]
    assert low <= meal.total.energy_kcal < high
    assert meal.total.energy_kcal == pytest.approx(sum(item.nutrients.energy_kcal for item in meal.items))
    assert meal == estimate_photo((photos / "coffee.jpg").read_bytes())


def test_a_note_wins_over_the_photo(photos):
    meal = estimate_photo(photos / "coffee.jpg", "it's 200 g of hot chocolate")
    assert ([(item.name, item.grams) for item in meal.items], meal.question) == ([("hot chocolate", 200)], None)


def test_a_cat_a_rocket_and_a_blank_are_not_food(photos):
    for photo in (photos / "cat.jpg", Image.fromarray(data.rocket()), Image.new("RGB", (300, 300), "white")):
        meal = estimate_photo(photo)
        assert (meal.is_food, meal.items, meal.total.energy_kcal) == (False, (), None)


def test_the_close_up_finds_food_in_a_corner(photos):
    model, encoder = estimator()
    street = Image.fromarray(np.dstack([data.brick()] * 3))
    street.paste(Image.open(photos / "coffee.jpg").resize((240, 160)), (260, 330))
    views = look_at(encoder, model.sights, street)
    whole, close = views.pooled @ model.sights.of_foods[place("espresso")]
    assert views.areas[1] < 0.5 and close > whole


def test_a_side_counts_only_if_some_region_shows_it():
    sights = estimator()[0].sights
    burger, fries = place("cheeseburger"), place("french fries")
    scene = next(at for at, one in enumerate(sights.scenes) if {food for food, _ in one.foods} == {burger, fries})

    def chance_of_fries(regions):
        views = Views(sights.of_scenes[[scene, scene]], None, None, sights.of_foods[regions] / 4)
        return sum(reading.chance for reading in read_photo(sights, views) if fries in reading.foods)

    assert chance_of_fries([burger, fries]) > 0.9 > 0.1 > chance_of_fries([burger, burger])


def test_the_question_is_the_one_that_narrows_the_range_most():
    sights = estimator()[0].sights
    cola, diet = place("cola"), place("diet cola")
    readings = [Reading(0.5, {food: 500}, None) for food in (cola, diet)]
    drink = Meal(items=(sights.item(cola, 500, "seen"),))
    which = ask(drink, sights, readings)
    assert which.text == "Is that cola or diet cola?"
    assert correct_meal(drink.model_copy(update={"question": which}), "diet cola").total.energy_kcal < 15
    dinner = Meal(items=(*drink.items, *estimate_meal("400 g pizza").items))
    assert ask(dinner, sights, readings).text == "How much pizza was there? I assumed 400 g."
    assert ask(estimate_meal("an apple"), sights, []) is None


def test_the_ingredients_change_the_estimate(photos):
    model, encoder = estimator()
    views = look_at(encoder, model.sights, Image.open(photos / "coffee.jpg"))

    def fat_g(label):
        return model.regress(views.maps, views.areas, torch.eye(model.sights.ingredients)[place(label)])[1]

    assert fat_g("bacon") > fat_g("cantaloupe")


def test_every_scene_has_its_records_in_the_starter_catalog():
    sights = estimator()[0].sights
    served = {food for scene in sights.scenes for food, _ in scene.foods}
    assert all(sights.record(food).nutrients.energy_kcal is not None for food in served)


def test_the_shipped_weights_fit_their_training_plates(nutrition5k):
    dishes = trainable(read_dishes(nutrition5k))[::65]
    errors = [abs(estimate_photo(dish.photo).total.energy_kcal - dish.totals["energy_kcal"]) for dish in dishes]
    assert sum(errors) / len(errors) < 65


def test_an_open_clip_model_can_be_the_encoder(tmp_path, photos):
    import open_clip
    from safetensors.torch import save_file

    save_file(open_clip.create_model("ViT-S-32-alt").state_dict(), tmp_path / "random.safetensors")
    encoder = load_encoder(f"open_clip:ViT-S-32-alt:{tmp_path / 'random.safetensors'}")
    features = encoder.photos([Image.open(photos / "coffee.jpg")])
    assert features.pooled.shape == encoder.texts(["coffee"]).shape
    assert feature_map(features.patches).shape == (1, 49, 384)
    assert encoder.regions(features, torch.ones(3, 49, dtype=torch.bool)).shape == (1, 3, 256)


def test_missing_weights_get_a_sentence(photos, monkeypatch):
    monkeypatch.setenv("PLATEWISE_PHOTO_WEIGHTS", str(photos / "cat.jpg"))
    with pytest.raises(PlatewiseError, match="no usable photo model"):
        estimate_photo(photos / "coffee.jpg")
