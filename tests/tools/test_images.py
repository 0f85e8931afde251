from io import BytesIO
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import ExifTags, Image

from platewise.tools import PlatewiseError
from platewise.tools.photo.images import MAX_MEGABYTES, load_photo, to_jpeg


def flag():
    """Red on the left, blue on the right."""
    image = Image.new("RGB", (96, 64), "blue")
    image.paste("red", (0, 0, 48, 64))
    return image


def saved(image, form, **options):
    file = BytesIO()
    image.save(file, form, **options)
    return file.getvalue()


def difference(first, second):
    return np.abs(np.asarray(first, float) - np.asarray(second, float)).mean()


@pytest.mark.parametrize("form", ["JPEG", "PNG", "WEBP", "AVIF", "GIF", "BMP", "TIFF"])
def test_content_decides_the_format(form, tmp_path):
    path = tmp_path / "photo.txt"
    path.write_bytes(saved(flag(), form))
    assert difference(load_photo(path), flag()) < 6


def test_heic():
    assert difference(load_photo(Path(__file__).with_name("flag.heic")), flag()) < 6


def test_a_rotated_photo_is_turned_upright_and_loses_its_location():
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSLatitudeRef] = "N"
    photo = load_photo(saved(flag().transpose(Image.Transpose.ROTATE_90), "JPEG", exif=exif))
    assert difference(photo, flag()) < 6
    assert not Image.open(BytesIO(to_jpeg(photo))).getexif()


@pytest.mark.parametrize(
    ("image", "form", "color"),
    [
        (Image.new("L", (64, 64), 100), "PNG", (100, 100, 100)),
        (Image.new("I;16", (64, 64), 100 * 256), "PNG", (100, 100, 100)),
        (Image.new("RGBA", (64, 64), (0, 0, 0, 0)), "PNG", (255, 255, 255)),
        (Image.new("LA", (64, 64), (0, 0)), "PNG", (255, 255, 255)),
        (Image.new("CMYK", (64, 64), (0, 255, 255, 0)), "TIFF", (255, 0, 0)),
    ],
)
def test_every_mode_becomes_rgb(image, form, color):
    assert load_photo(saved(image, form)).getpixel((9, 9)) == color


def test_a_48_megapixel_photo_is_reduced():
    assert load_photo(saved(Image.new("L", (8000, 6000)), "JPEG")).size == (1024, 768)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: b"", "isn't a photo"),
        (lambda: b"%PDF-1.7 shopping list", "isn't a photo"),
        (lambda: saved(Image.effect_noise((200, 200), 50), "JPEG")[:3000], "cut short"),
        (lambda: bytes(MAX_MEGABYTES * 2**20 + 1), "limit of 50 MB"),
        (lambda: saved(Image.new("1", (12000, 11000)), "PNG"), "limit of 120 megapixels"),
        (lambda: saved(Image.new("RGB", (8, 8)), "PNG"), "too small"),
        (lambda: "no/such/photo.jpg", "no file at"),
        (lambda: "x" * 5000, "can't be opened"),
    ],
)
def test_bad_files_get_a_sentence(make, message):
    with pytest.raises(PlatewiseError, match=message):
        load_photo(make())


@given(st.sampled_from(["JPEG", "PNG", "WEBP", "GIF", "TIFF"]), st.integers(0, 300), st.binary(min_size=1, max_size=4))
def test_a_corrupted_file_gives_a_photo_or_a_sentence(form, at, noise):
    content = saved(flag(), form)
    try:
        assert load_photo(content[:at] + noise + content[at + len(noise) :]).mode == "RGB"
    except PlatewiseError as error:
        assert str(error).startswith("That ")
