"""Made-up units, in data that has the id of a real game, so that its supplement reads them."""

from itertools import count

from moth_fair import as_xml, catalogue, category, el, entry, limit, named, system

import armybuilder

SYSTEMS = {
    "wh40k-10e": "sys-352e-adc2-7639-d6a9",
    "wh40k-11e": "sys-352e-adc2-7639-d610",
    "aos-4": "e51d-b1a3-75fc-dc3g",
}
_IDS = count()


def _id():
    return f"id-{next(_IDS)}"


def profile(name, kind, cells):
    inner = (el("characteristic", name=k, typeId=k.lower(), text=str(v)) for k, v in cells.items())
    return named("profile", name, *inner, id=_id(), typeName=kind, typeId=kind)


def ability(name, text):
    return profile(name, "Abilities", {"Description": text})


def rule(name):
    return named("rule", name, id=_id())


def part(name, *children, number=1, kind="upgrade"):
    """One that is always there."""
    bounds = limit(_id(), "min", number), limit(_id(), "max", number)
    return entry(name, 0, *bounds, *children, id=_id(), type=kind)


def gun(name, keywords="-", **cells):
    figures = {"A": 1, "BS": "3+", "S": 4, "AP": 0, "D": 1, **cells, "Keywords": keywords}
    return profile(name, "Ranged Weapons", figures)


def blade(name, keywords="-", **cells):
    figures = {"A": 1, "WS": "3+", "S": 4, "AP": 0, "D": 1, **cells, "Keywords": keywords}
    return profile(name, "Melee Weapons", figures)


class OddsGame:
    def __init__(self, folder, game):
        self.folder, self.game, self._units, self._keywords = folder, game, [], set()

    def weapon(self, name, cells):
        is_ranged = "BS" in cells or "Rng" in cells
        plural = "" if self.game == "aos-4" else "s"
        return profile(name, f"{'Ranged' if is_ranged else 'Melee'} Weapon{plural}", cells)

    def models(self, name, number, *carried, keywords=(), **stats):
        """Each profile that it carries is a piece of wargear, as in the real data."""
        stats = {"T": 4, "Sv": "3+", "W": 1, **stats}
        line = {"Health": stats["W"], "Save": stats["Sv"]} if self.game == "aos-4" else stats
        gear = (part(c.get("name"), c) if "Weapon" in c.get("typeName", "") else c for c in carried)
        self._keywords.update(keywords)
        inner = (profile(name, "Unit", line), *gear, *map(category, keywords))
        return part(name, *inner, number=number, kind="model")

    def unit(self, name, *children, points=100):
        fliers = category("fliers", primary=True)
        self._units.append(entry(name, points, fliers, *children, id=_id(), type="unit"))

    def write(self, picks=None, head=""):
        """The data, and a list of those picks or else of every unit."""
        categories = (named("categoryEntry", name, id=name) for name in sorted(self._keywords))
        game, moths = system(*categories), catalogue(*self._units)
        game.set("id", SYSTEMS[self.game])
        moths.set("gameSystemId", SYSTEMS[self.game])
        self.folder.mkdir(exist_ok=True)
        (self.folder / "game.gst").write_bytes(as_xml(game))
        (self.folder / "moths.cat").write_bytes(as_xml(moths))
        picks = picks or ", ".join(f'"{unit.get("name")}"' for unit in self._units)
        path = self.folder / "a.toml"
        path.write_text(f'catalog = "moths.cat"\n{head}\n[[force]]\nfliers = [{picks}]\n', "utf-8")
        return path

    def odds(self, picks=None):
        """A function of a unit, its target and the other arguments of `attack_odds`."""
        army = armybuilder.load(self.write(picks))
        return lambda unit, target, *when, **more: armybuilder.attack_odds(
            army, unit, against=army, target=target, when=when, **more
        )
