"""The readers, on rows written here and on the real samples."""

import gzip
import json
import zipfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from platewise.tools import PlatewiseError, Record
from platewise.tools.catalog.formats.detect import parts
from platewise.tools.catalog.packs import read_pack, write_pack

TABLE = "Name,Calories,Protein (g),Salt (g)\nCrème pie,250.5,4.25,1.2\nPlum jam,240,,0\n"
SAMPLES = Path(__file__).parents[3] / "shared" / "data" / "formats"


@pytest.fixture
def read(tmp_path):
    """The records that an import would keep, by name, and how many rows it would leave out for each reason."""

    def kept(source, per=None):
        if isinstance(source, str | bytes):
            (file := tmp_path / "foods.txt").write_bytes(source.encode() if isinstance(source, str) else source)
            source = file
        (pack := tmp_path / "pack.sqlite").unlink(missing_ok=True)
        skips = write_pack(pack, (row for _, rows in parts(source, per) for row in rows)).skips
        records = [record for products in (False, True) for _, record in read_pack(pack, products=products)]
        return {record.name: record for record in records}, {one.reason: one.count for one in skips}

    return kept


@pytest.mark.parametrize("zipped", [False, True])
def test_usda_csv(read, usda_csv, tmp_path, zipped):
    if zipped:
        with zipfile.ZipFile(tmp_path / "usda.ZIP", "w") as archive:
            for file in usda_csv.iterdir():
                archive.write(file, f"release/{file.name}")
    foods, skips = read(tmp_path / "usda.ZIP" if zipped else usda_csv)
    assert foods["Quandong, raw"].nutrients.energy_kcal == 61  # 2048 before 2047
    assert foods["Quandong, raw"].nutrients.fiber_g is None
    stew = foods["Stew, wattle"]
    assert (stew.nutrients.energy_kcal, stew.category, stew.also) == (110, "Meat mixed dishes", "swagman pot")
    assert [(one.text, one.amount) for one in stew.portions] == [("1 cup", 250), ("Quantity not specified", 375)]
    assert "sesame" in stew.tags.contains
    bar = foods["Zapple Bar"]
    assert (bar.id, bar.brand, bar.barcode, bar.nutrients.energy_kcal) == ("fdc:12", "Glimmer", "00042563008123", 400)
    assert foods["Zapple Fizz"].basis == "100ml"
    assert set(foods) == {"Quandong, raw", "Stew, wattle", "Zapple Bar", "Zapple Fizz", "Zapple Chews"}
    assert sorted(skips.values()) == [1, 1, 1, 2]  # a sample, an impossible value, off the market; two superseded


def test_usda_json(read):
    def food(kind, name, **more):
        nutrients = [{"nutrient": {"id": 2045}}, {"nutrient": {"id": 1062}, "amount": 418.4}]
        return {"fdcId": len(name), "dataType": kind, "description": name, "foodNutrients": nutrients, **more}

    portion = {"measureUnit": {"name": "undetermined"}, "modifier": "slice", "amount": 2, "gramWeight": 40}
    listed = [food("SR Legacy", "Loaf", foodPortions=[portion], publicationDate="4/1/2019"), None]
    foods, skips = read(json.dumps({"SRLegacyFoods": listed}))
    loaf = foods["Loaf"]
    assert (loaf.nutrients.energy_kcal, loaf.portions[0].text, loaf.published) == (100, "2 slice", "2019-04-01")
    assert skips == {"it isn't in USDA's format": 1}
    assert read(json.dumps(food("Branded", "POP", servingSize=355, servingSizeUnit="MLT")))[0]["Pop"].basis == "100ml"


def test_open_food_facts_in_both_schemas(read, tmp_path):
    def values(**amounts):
        return {name.replace("_", "-"): {"value": amount, "unit": unit} for name, (amount, unit) in amounts.items()}

    old = {"nutriments": {"energy_100g": 836.8, "sodium_100g": "0.4", "calcium_100g": 0.12}, "traces_tags": ["en:nuts"]}
    prepared = {"per": "100g", "preparation": "prepared", "nutrients": values(energy_kcal=(40, "kcal"))}
    guessed = {"per": "100g", "preparation": "as_sold", "source": "estimate", "nutrients": values(fat=(9, "g"))}
    sold = {"per": "serving", "per_quantity": 50, "per_unit": "g", "preparation": "as_sold"}
    sold["nutrients"] = values(energy_kcal=(100, "kcal"), salt=(500, "mg"))
    new = {"nutrition": {"aggregated_set": prepared, "input_sets": [prepared, guessed, sold]}}
    lines = [json.dumps({"code": code, "product_name": code} | one) for code, one in (("1", old), ("2", new))]
    (file := tmp_path / "products.jsonl.gz").write_bytes(gzip.compress("\n".join([*lines, "{broken"]).encode()))
    foods, skips = read(file)
    assert {(one.nutrients.energy_kcal, one.nutrients.sodium_mg, one.nutrients.fat_g) for one in foods.values()} == {
        (200, 400, None)
    }
    assert (foods["1"].nutrients.calcium_mg, foods["1"].tags.may_contain, foods["2"].tags) == (120, ("tree_nut",), None)
    assert skips == {"it isn't in Open Food Facts' format": 1}


def test_a_stray_quote_in_the_full_export_costs_no_rows(read):
    foods, _ = read('code\tproduct_name\tenergy-kcal_100g\tfat_100g\n1\t"12 inch\t250\t9\n2\tTea\t1\t0\n')
    assert len(foods) == 2


@pytest.mark.parametrize(
    "saved",
    [
        TABLE.replace(",", ";").replace(".", ",").encode("cp1252"),
        TABLE.replace(",", "\t").encode("utf-16"),
        TABLE.replace("\n", "\r\n\r\n").encode("utf-8-sig"),
        TABLE.replace("Calories,Protein (g),Salt (g)", "Energy,Protein,Salt\n,kcal,g,g"),
        "My foods,,,\n\n" + TABLE + ",,,\n",
        TABLE.replace("Name,Calories,Protein (g)", " FOOD , energy_kcal , Proteins per 100 g"),
        TABLE.replace("250.5", "250.5 kcal").replace("4.25", "4250 mg").replace(",,0", ",n/a,0"),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(read, saved):
    clean, _ = read(TABLE)
    assert read(saved) == (clean, {})
    assert (clean["Crème pie"].nutrients.sodium_mg, clean["Plum jam"].nutrients.protein_g) == (480, None)


def test_values_per_serving(read):
    table = "name,serving,kJ\nSlice,1 piece (50 g),418.4\nSoup,1 bowl,900\n"
    foods, skips = read(table, "serving")
    assert (foods["Slice"].nutrients.energy_kcal, foods["Slice"].portions[0].text) == (200, "1 piece")
    assert skips == {"the weight that its values are for isn't given, with its unit": 1}


@pytest.mark.parametrize(
    "table",
    [
        "name,serving,calories\nBar,1/2 oz,56.699\n",
        "name,serving,calories\nBar,2 x 25 g,200\n",
        "name,amount,unit,calories\nBar,45,gr,180\n",
        "Name,Serving Size (fl oz),Calories\nBar,1,118.294\n",
    ],
)
def test_servings_as_people_write_them(read, table):
    assert read(table, "serving")[0]["Bar"].nutrients.energy_kcal == pytest.approx(400, abs=0.01)


@pytest.mark.parametrize(
    ("heading", "value"), [("calories per 30g", 120), ("kcal/g", 4), ("Energy (kJ/100 g)", 1673.6)]
)
def test_a_heading_can_give_the_basis(read, heading, value):
    assert read(f"name,{heading}\nBar,{value}\n")[0]["Bar"].nutrients.energy_kcal == pytest.approx(400)


def test_counts_and_percentages_are_not_grams(read):
    assert read("food,quantity,calories\nAlmonds,23,160\n", "serving")[0] == {}
    (bar,) = read('name,calories,calcium (%),allergens\nBar,400,30,"milk, peanuts"\n')[0].values()
    assert (bar.nutrients.calcium_mg, bar.tags.contains) == (None, ("milk", "peanut", "animal"))


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("name,serving (g),calories\nBar,40,180\n", "per serving or per 100 g"),
        ("name;kJ\nBar;1.674\n", "1.674 in line 2"),
        ("name,calories\nBeans, baked,90\n", "Line 2 has more cells"),
        ("name,energy\nApple,218\n", "kcal or kJ"),
        ('name,calories\n"12 inch sub,300\nApple,52\n6" sub,200\n', "quote mark"),
        ("name,protein\nBar,10\n", "calories column"),
        ("", "calories column"),
        (b"PK\x03\x04", "workbook"),
    ],
)
def test_an_ambiguous_table_is_refused_with_the_cause(read, table, message):
    with pytest.raises(PlatewiseError, match=message):
        read(table)


@pytest.mark.parametrize("row", ["1674,10,10,10,1", "100,1,1,20,2000", "50,30,30,30,1", "800,2,2,20,1", "-5,0,0,0,0"])
def test_impossible_rows_are_left_out(read, row):
    foods, skips = read(f"name,calories,protein,fat,carbs,fibre\nOdd,{row}\n")
    assert (foods, sum(skips.values())) == ({}, 1)


@given(st.floats(0, 900).map(lambda value: round(value, 2)), st.sampled_from([(",", "."), (";", ","), ("\t", ".")]))
def test_any_number_survives_any_locale(tmp_path_factory, value, marks):
    file = tmp_path_factory.mktemp("table") / "foods.csv"
    file.write_text(f"name{marks[0]}kcal\nPie{marks[0]}{str(value).replace('.', marks[1])}\n")
    assert [row.nutrients.energy_kcal for _, rows in parts(file, None) for row in rows if isinstance(row, Record)] == [
        value
    ]


@pytest.mark.skipif(not SAMPLES.is_dir(), reason="needs the samples in ../shared/data/formats")
@pytest.mark.parametrize(
    ("sample", "least"),
    [
        ("RECONSTRUCTED_fdc_csv_branded", 30),
        ("fdc_csv_foundation_2024-10-31", 18),
        ("fdc_json", 5),
        ("off/products_dump_2024-10.jsonl", 25),
        ("off/products_export_2019.tsv", 25),
        ("off/search_export_2024.tsv", 12),
    ],
)
def test_the_real_samples(read, sample, least):
    foods, skips = read(SAMPLES / sample)
    assert len(foods) >= least
    assert all(isinstance(one, Record) and one.nutrients.energy_kcal is not None for one in foods.values())
    assert not any("format" in reason for reason in skips)
