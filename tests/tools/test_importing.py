"""Imports, through to the answers that they change."""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from threading import Thread

import pytest

from platewise.tools import Filters, PlatewiseError, estimate_meal, import_foods, remove_foods, search
from platewise.tools.catalog import update
from platewise.tools.catalog.index import catalog
from platewise.tools.progress import shown_by

pytestmark = pytest.mark.usefixtures("own_catalog")


def names(query, **filters):
    return sorted(record.name for record in search(query, filters=Filters(**filters)))


def test_imported_foods_are_searched_filtered_and_eaten(usda_csv):
    with pytest.raises(PlatewiseError, match="catalog update"):
        search("042563008123")
    imported = import_foods(usda_csv)
    assert (imported.generic, imported.products, sum(one.count for one in imported.skipped)) == (2, 3, 5)

    assert [record.id for record in search("0042563008123")] == ["fdc:12"]
    assert search("04963406")[0].name == "Zapple Fizz"
    assert names("zapple") == ["Zapple Bar", "Zapple Chews", "Zapple Fizz"]
    assert names("zapple", brand="GLIMMER") == names("", brand="glimmer foods") == ["Zapple Bar"]
    assert names("zapple", category="soda") == names("zapple", at_most={"sugar": 5}) == ["Zapple Fizz"]
    assert names("zapple", without=("peanut",)) == ["Zapple Fizz"]  # the bar may contain it; the chews don't say
    assert names("042563008123", without=("peanut",)) == names("yogurt", brand="glimmer") == []
    assert "Zapple Bar" in names("glimmer zapple bar multipack")
    assert "Zapple Bar" in names("glimmer foods zapple bar jumbo multipack")

    meal = estimate_meal("2 glimmer zapple bars, 2 cups of wattle stew and 100 ml zapple fizz")
    assert [(item.source.id, item.nutrients.energy_kcal) for item in meal.items] == [
        ("fdc:12", 320),
        ("fdc:3", 550),
        ("fdc:13", pytest.approx(40)),
    ]


def test_own_foods_win_and_a_second_import_replaces_the_first(tmp_path, home):
    table = tmp_path / "mine.csv"
    table.write_text("name,brand,per,calories\nLasagna,,300 g,450\nPower ball,Acme,20 g,90\n")
    import_foods(table)
    assert [item.nutrients.energy_kcal for item in estimate_meal("lasagna and 2 power balls").items] == [450, 180]

    table.write_text("name,brand,per,calories\nPower ball,Acme,20 g,100\n")
    subprocess.run([sys.executable, "-m", "platewise.assistant.cli", "catalog", "import", table], check=True)
    assert [record.nutrients.energy_kcal for record in search("acme power ball") if record.kind == "own"] == [500]
    assert search("lasagna")[0].kind != "own"
    assert len(list((home / "foods").glob("*.sqlite"))) == 1

    remove_foods(str(table))
    assert "own" not in catalog().counts()


def test_a_file_that_became_unreadable_keeps_its_foods_and_a_deleted_one_does_not(tmp_path):
    for name in ("tart", "flan", "bun"):
        (tmp_path / f"{name}.csv").write_text(f"name,calories\nZapple {name},200\n")
    import_foods(tmp_path)
    (tmp_path / "tart.csv").write_text("nmae,calories\nZapple tart,210\n")
    (tmp_path / "bun.csv").unlink()
    notes = " ".join(import_foods(tmp_path).notes)
    assert "tart.csv was not read" in notes and "tart.csv gave before are kept" in notes
    assert [name for name in names("zapple") if "Zapple" in name] == ["Zapple flan", "Zapple tart"]


def test_a_failed_import_leaves_the_catalog_as_it_was(tmp_path, home):
    def product(name, date, kcal):
        line = f'{{"code": "96385074", "product_name": "Zapple {name}", "last_modified_t": {date}, '
        (tmp_path / f"{name}.jsonl").write_text(f'{line}"nutriments": {{"energy-kcal_100g": {kcal}}}}}\n')
        return tmp_path / f"{name}.jsonl"

    def interrupt(step, _):
        if "3/3" in step:
            raise KeyboardInterrupt

    import_foods(product("Jam", 1_600_000_000, 250))
    with shown_by(interrupt), pytest.raises(KeyboardInterrupt):
        import_foods(product("Jelly", 1_700_000_000, 260))
    for name, content in {"empty.csv": b"", "cut.json": b'{"BrandedFoods": [{"fdc', "cut.zip": b"PK\x03\x04"}.items():
        (tmp_path / name).write_bytes(content)
        with pytest.raises(PlatewiseError):
            import_foods(tmp_path / name)
    assert names("zapple") == ["Zapple Jam"]

    import_foods(tmp_path / "Jelly.jsonl")
    import_foods(product("Paste", 1_500_000_000, 240))
    assert names("zapple") == names("96385074") == ["Zapple Jelly"]


def test_the_first_stored_format_opens_and_is_indexed_anew(home):
    (home / "foods").mkdir(exist_ok=True)
    shutil.copy(Path(__file__).with_name("foods_001.json"), home / "foods" / "imports.json")
    with closing(sqlite3.connect(home / "foods" / "first.sqlite")) as database:
        database.executescript(Path(__file__).with_name("foods_001.sql").read_text(encoding="utf-8"))
    (bar,) = search("042563008123")
    assert (bar.title, bar.nutrients.energy_kcal, bar.portions[0].amount) == ("Zapple Bar (Glimmer)", 400, 40)


def test_an_update_resumes_and_is_done_once(usda_csv, tmp_path, home, monkeypatch):
    archive = Path(shutil.make_archive(tmp_path / "release", "zip", usda_csv)).read_bytes()
    requests = []

    class Usda(BaseHTTPRequestHandler):
        def do_GET(self):
            start = int(self.headers.get("Range", "bytes=0-")[6:-1])
            requests.append((self.path, start))
            self.send_response(206 if start else 200)
            self.send_header("Content-Length", len(archive) - start)
            self.end_headers()
            self.wfile.write(archive[start : 1000 if len(requests) == 1 else None])

    title = "USDA branded products"
    with HTTPServer(("127.0.0.1", 0), Usda) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv("PLATEWISE_USDA_URL", f"http://127.0.0.1:{server.server_port}/files/")
        with pytest.raises(PlatewiseError, match="carries on from where it stopped"):
            update.install(title)
        assert update.install(title).products == 3
        server.shutdown()
    assert requests == [(f"/files/{update.RELEASES[title]}", start) for start in (0, 999)]
    assert update.missing_releases() == [other for other in update.RELEASES if other != title]
    assert not list((home / "downloads").glob("*.zip"))
