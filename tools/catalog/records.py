"""One food in the catalog."""

from typing import Literal

from platewise.tools.nutrients import Frozen, Nutrients


class Source(Frozen):
    id: str
    name: str


class Portion(Frozen):
    text: str  # "1 cup"
    amount: float  # in grams, or in millilitres when the record's basis is 100ml
    assumed: bool = False  # not published for this record


class Record(Frozen):
    id: str
    name: str
    brand: str | None = None
    basis: Literal["100g", "100ml"] = "100g"
    nutrients: Nutrients
    kind: Literal["survey", "reference", "branded"]  # USDA's FNDDS, Standard Reference and Branded Foods
    category: str | None = None
    portions: tuple[Portion, ...] = ()  # the most usual one first

    @property
    def source(self) -> Source:
        return Source(id=self.id, name=self.name)

    @property
    def unit(self) -> str:
        return self.basis.removeprefix("100")

    def nutrients_in(self, amount: float) -> Nutrients:
        return self.nutrients.times(amount / 100)
