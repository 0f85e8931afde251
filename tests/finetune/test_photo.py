import av
import numpy as np
import pytest
import torch
from PIL import Image
from torch.nn.functional import normalize

from platewise.finetune.photo.dishes import Dish
from platewise.finetune.photo.examples import Examples
from platewise.finetune.photo.metrics import score_meals
from platewise.finetune.photo.sets import read_dishes
from platewise.finetune.photo.train import fit
from platewise.tools import Meal, PlatewiseError, estimate_meal
from platewise.tools.photo.model import PhotoModel
from platewise.tools.photo.sights import Food, Sights


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


NUTRITION5K = {
    "dish_ids/splits/rgb_test_ids.txt": "dish_2\n",
    "metadata/dish_metadata_cafe1.csv": "dish_2,9,9,9,9,9,i1,eggs,10,13,0,3,0,i2,plate only,0,0,0,0,0\n",
    "metadata/dish_metadata_cafe2.csv": "dish_1,0,0,0,0,0,i1,rice (cooked),100,130,0,28,3,i2,egg,50,70,5,0,6\n",
}


def test_dishes_are_summed_from_their_ingredients_and_official_test_dishes_get_no_fold(tmp_path):
    with pytest.raises(PlatewiseError, match="missing"):
        read_dishes(tmp_path)
    write(tmp_path, NUTRITION5K | {"folds.csv": "dish_id,fold\ndish_1,2\ndish_2,0\n", "overhead/dish_1.jpg": ""})
    first, second = read_dishes(tmp_path)
    assert (first.fold, first.totals["energy_kcal"], first.totals["grams"]) == (2, 200, 150)
    assert (first.ingredients, second.ingredients) == ({"rice": 100, "egg": 50}, {"egg": 10})
    assert (second.fold, second.is_test, second.takes) == (None, True, ())


def test_the_official_download_gives_its_overhead_photo_and_every_fifth_frame(tmp_path):
    write(tmp_path, NUTRITION5K | {"imagery/realsense_overhead/dish_1/rgb.png": ""})
    (tmp_path / "imagery/side_angles/dish_1").mkdir(parents=True)
    with av.open(tmp_path / "imagery/side_angles/dish_1/camera_A.h264", "w") as video:
        stream = video.add_stream("h264", width=64, height=48)
        for number in range(12):
            video.mux(stream.encode(av.VideoFrame.from_image(Image.new("RGB", (64, 48), (20 * number,) * 3))))
        video.mux(stream.encode())
    (overhead,), frames = read_dishes(tmp_path, tmp_path / "frames")[0].takes
    assert overhead.name == "rgb.png"
    assert [np.asarray(Image.open(frame)).mean() for frame in frames] == pytest.approx([0, 100, 200], abs=5)


@pytest.mark.parametrize(
    "table",
    [
        "image,kcal,fat_g,ingredients\na.jpg,1200,2.5,Egg;rice\nb.jpg,90,,eggs\n",
        'My meals\n\nPhoto;Calories;Fat (g);Foods\n;;;\na.jpg;1.200;2,5;"egg, rice"\nb.jpg;90 kcal;n/a;egg\n',
        "\ufeffFAT\tFILE\tKCAL\tINGREDIENTS\r\n2.5 g\ta.jpg\t1,200\tegg|rice\r\n-\tb.jpg\t90\tEGGS\r\n",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, table):
    write(tmp_path, {"labels.csv": table, "a.jpg": "", "b.jpg": ""})
    assert [(dish.totals, [*dish.ingredients]) for dish in read_dishes(tmp_path)] == [
        ({"energy_kcal": 1200, "fat_g": 2.5}, ["egg", "rice"]),
        ({"energy_kcal": 90}, ["egg"]),
    ]


@pytest.mark.parametrize(
    ("table", "message"),
    [("kcal\n5\n", "image column"), ("image,kcal\nc.jpg,5\n", "Line 2"), ("image,kcal\na.jpg,lots\n", "lots")],
)
def test_a_bad_table_gets_its_cause(tmp_path, table, message):
    write(tmp_path, {"labels.csv": table, "a.jpg": ""})
    with pytest.raises(PlatewiseError, match=message):
        read_dishes(tmp_path)


def test_a_refused_photo_counts_as_nothing_and_outside_its_range():
    rice = estimate_meal("100 g white rice").model_copy(update={"range": {"energy_kcal": (100, 200)}})
    dishes = [Dish(name, (), {"energy_kcal": 150}, {"jasmine rice": 1}) for name in "ab"]
    scores = score_meals(dict(zip(dishes, [rice, Meal(is_food=False)], strict=True)))
    assert scores["energy_kcal"]["mae"] == pytest.approx((150 - rice.total.energy_kcal + 150) / 2)
    assert (scores["refused"], scores["energy_kcal"]["inside_range"]) == (1, 0.5)
    assert scores["ingredients"] == {"precision": 1, "recall": 0.5, "f1": 0.667}


@pytest.mark.parametrize(("fuse", "gap"), [(True, 200), (False, 0)])
def test_fusion_learns_what_only_the_ingredients_show(tmp_path, fuse, gap):
    torch.manual_seed(0)
    names = normalize(torch.randn(12, 32))
    sights = Sights([Food(str(at), "", 5) for at in range(10)], [], 10, Sights.pack(names))
    food = torch.arange(96) % 2
    totals = (100.0 + 200 * food)[:, None].repeat(1, 5)
    totals[:, 1] = torch.nan
    pooled, maps = names[food][:, None].repeat(1, 2, 1), torch.randn(96, 2, 49, 8)
    examples = Examples(pooled, maps, torch.ones(96, 2), torch.eye(10)[food], totals, torch.arange(96) % 3)
    fit(examples, "none", sights, epochs=30, fuse=fuse).save(tmp_path / "vif2.safetensors")
    model = PhotoModel.load(tmp_path / "vif2.safetensors")
    light, heavy = (model.regress(maps[0], torch.ones(2), model.predictor(name).softmax(-1))[0] for name in names[:2])
    assert (heavy - light).item() == pytest.approx(gap, abs=40)
    assert model.errors.isnan().any(1).tolist() == [False, True, False, False, False]
