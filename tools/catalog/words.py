"""Food names as comparable words."""

import re
import unicodedata


def words(text: str) -> list[str]:
    """Lower-case singular words without accents: "Jalapeños, raw" gives jalapeno, raw."""
    plain = unicodedata.normalize("NFKD", text.casefold()).encode("ascii", "ignore").decode().replace("'", "")
    return [_singular(word) for word in re.findall(r"[a-z0-9]+", plain)]


def key(text: str) -> str:
    return " ".join(words(text))


def _singular(word: str) -> str:
    # Both forms of a word need only meet: "cookie" and "cookies" become "cooky", as "berries" becomes "berry".
    if len(word) <= 3:
        return word
    return re.sub(r"(?<=..)ies?$", "y", re.sub(r"(?<=ch|sh|to|go)es$|(?<![su])s$", "", word))
