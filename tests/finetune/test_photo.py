import pytest
import torch
from torch.nn.functional import normalize

from platewise.finetune.photo.examples import Examples
from platewise.finetune.photo.nutrition5k import read_dishes
from platewise.finetune.photo.train import fit
from platewise.tools import PlatewiseError
from platewise.tools.catalog.everyday import everyday_foods
from platewise.tools.photo.model import PhotoModel


def test_dishes_are_summed_from_their_ingredients_and_official_test_dishes_stay_out(tmp_path):
    files = {
        "folds.csv": "dish_id,fold\na,2\nb,0\n",
        "dish_ids/splits/rgb_test_ids.txt": "b\n",
        "metadata/dish_metadata_cafe1.csv": "b,9,9,9,9,9,i1,rice,10,13,0,3,0\n",
        "metadata/dish_metadata_cafe2.csv": "a,0,0,0,0,0,i1,rice,100,130,0,28,3,i2,egg,50,70,5,0,6\n",
        "overhead/a.jpg": "",
        "overhead/b.jpg": "",
    }
    with pytest.raises(PlatewiseError, match="missing"):
        read_dishes(tmp_path)
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    (dish,) = read_dishes(tmp_path)
    assert (dish.id, dish.fold, dish.total("energy_kcal"), dish.total("grams")) == ("a", 2, 200, 150)


def test_fusion_learns_what_only_the_ingredients_show(tmp_path):
    torch.manual_seed(0)
    names = normalize(torch.randn(len(everyday_foods()), 32))
    food = torch.arange(96) % 2
    examples = Examples(
        encoder="none",
        names=names,
        not_food=names[:1],
        pooled=names[food][:, None],
        maps=torch.randn(96, 1, 49, 8),
        shares=torch.eye(len(names))[food],
        totals=(100.0 + 200 * food)[:, None].repeat(1, 5),
        folds=torch.arange(96) % 3,
    )
    fit(examples, epochs=25).save(tmp_path / "vif2.safetensors")
    model = PhotoModel.load(tmp_path / "vif2.safetensors")
    ingredients = model.predictor.embed(model.predictor(names[:2]).softmax(-1))
    assert model.fusion(torch.randn(2, 49, 8), ingredients)[:, 0].tolist() == pytest.approx([100, 300], rel=0.15)
