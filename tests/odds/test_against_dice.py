"""Random attacks, rolled with seeded dice by code that shares nothing with the exact odds."""

import random
from itertools import accumulate
from math import sqrt

import pytest
from odds_games import SYSTEMS, OddsGame, ability
from run_length import scaled

pytestmark = pytest.mark.scaled

TRIALS = scaled(700, 5000)
AMOUNTS = {"1": (0, 6, 1), "2": (0, 6, 2), "3": (0, 6, 3), "D3": (1, 3, 0), "D6+1": (1, 6, 1)}
KEYWORDS = {
    "wh40k": [
        *("Lethal Hits", "Sustained Hits D3", "Devastating Wounds", "Devastating Wounds", "Blast"),
        *("Twin-linked", "Anti-Infantry 4+", "Torrent", "Melta 2", "Rapid Fire 1", "Ignores Cover"),
    ],
    "aos": ["Crit (2 Hits)", "Crit (Mortal)", "Crit (Auto-wound)", "-"],
}


class Table:
    """One roll of an attack, by the rules as a player would follow them."""

    def __init__(self, game, models, when, dice):
        self.game, self.when, self.dice = game, when, dice
        self.models = [dict(model) for model in models]  # in the order in which they are hit
        self.toughness, self.size, self.lost = models[0]["T"], len(models), 0

    def d6(self):
        return int(self.dice.random() * 6) + 1

    def amount(self, text):
        number, sides, plus = AMOUNTS[text]
        return plus + sum(int(self.dice.random() * sides) + 1 for _ in range(number))

    def hurt(self, points, spills=False):
        for _ in range(points):
            if not self.models:
                return
            if self.d6() < self.models[0]["ward"]:
                self.models[0]["W"] -= 1
                self.lost += 1
                if not self.models[0]["W"]:
                    self.models.pop(0)
                    if not spills:
                        return

    def hit_roll(self, needed):
        die = self.d6()
        if die == 1 and "reroll-hits=ones" in self.when:
            die = self.d6()
        return "critical" if die == 6 else "hit" if die > 1 and die >= needed else ""

    def wound_roll(self, weapon):
        strength, toughness = weapon["S"], self.toughness
        needed = 4 - (strength > toughness) - (strength >= 2 * toughness)
        needed += (strength < toughness) + (2 * strength <= toughness)
        critical = 4 if "Anti-Infantry 4+" in weapon["words"] else 6
        die = self.d6()
        if die < min(needed, critical) and "Twin-linked" in weapon["words"]:
            die = self.d6()
        return "critical" if die >= critical else "wound" if die >= needed else ""

    def wounds_of(self, weapon, lethal):
        """How many allow a save, and how many do not."""
        words, ordinary, devastating = weapon["words"], 0, 0
        more = ("Blast" in words) * (self.size // 5)
        more += "Rapid Fire 1" in words and "half-range" in self.when
        needed = weapon["hit"] + (self.game == "wh40k-11e" and self.has_cover(weapon))
        for _ in range(sum(self.amount(weapon["A"]) + more for _ in range(weapon["copies"]))):
            result = "hit" if "Torrent" in words else self.hit_roll(needed)
            rolls = int(bool(result))
            if result == "critical":
                rolls += self.amount("D3") if "Sustained Hits D3" in words else 0
                if lethal:
                    rolls, ordinary = rolls - 1, ordinary + 1
            for wound in (self.wound_roll(weapon) for _ in range(rolls)):
                if wound == "critical" and "Devastating Wounds" in words:
                    devastating += 1
                elif wound:
                    ordinary += 1
        return ordinary, devastating

    def has_cover(self, weapon):
        return "cover" in self.when and "Ignores Cover" not in weapon["words"]

    def is_saved(self, die, weapon):
        model = self.models[0]
        gains = self.game == "wh40k-10e" and self.has_cover(weapon)
        gains = gains and not (model["Sv"] <= 3 and not weapon["AP"])
        return die > 1 and (die - weapon["AP"] + gains >= model["Sv"] or die >= model["inv"])

    def damage(self, weapon):
        is_close = "Melta 2" in weapon["words"] and "half-range" in self.when
        return self.amount(weapon["D"]) + 2 * is_close

    def shoot(self, weapons):
        waiting = []
        for weapon, lethal in weapons:
            ordinary, devastating = self.wounds_of(weapon, lethal)
            saves = [self.d6() for _ in range(ordinary)]
            for die in sorted(saves) if self.game == "wh40k-11e" else saves:
                if self.models and not self.is_saved(die, weapon):
                    self.hurt(self.damage(weapon))
            waiting = [weapon] * devastating + waiting
            while waiting and self.game == "wh40k-11e":
                self.hurt(self.damage(waiting.pop()))
        for weapon in waiting:
            self.hurt(self.damage(weapon))

    def pool_damage(self, weapons):
        pool = 0
        for weapon, _ in weapons:
            words = weapon["words"]
            for _ in range(sum(self.amount(weapon["A"]) for _ in range(weapon["copies"]))):
                result = self.hit_roll(weapon["hit"] + ("cover" in self.when))
                crit = words[0] if result == "critical" else ""
                for _ in range(bool(result) + (crit == "Crit (2 Hits)")):
                    wounds = crit == "Crit (Auto-wound)" or self.d6() >= weapon["wound"]
                    if crit == "Crit (Mortal)" or (wounds and not self.is_saved(self.d6(), weapon)):
                        pool += self.amount(weapon["D"])
        self.hurt(pool, spills=True)


def random_weapon(dice, is_pooled):
    return {
        "copies": dice.randint(1, 3),
        "A": dice.choice(["1", "2", "3", "D3"]),
        "hit": dice.randint(2, 5),
        "wound": dice.randint(2, 5),
        "S": dice.randint(3, 10),
        "AP": dice.randint(0, 3),
        "D": dice.choice(list(AMOUNTS)),
        "words": sorted(
            {*dice.sample(KEYWORDS["aos" if is_pooled else "wh40k"], 1 if is_pooled else 3)}
        ),
    }


def cells(weapon, is_pooled):
    words, hit = ", ".join(weapon["words"]), f"{weapon['hit']}+"
    if is_pooled:
        figures = {
            "Atk": weapon["A"],
            "Hit": hit,
            "Wnd": f"{weapon['wound']}+",
            "Rnd": weapon["AP"],
        }
        return {**figures, "Dmg": weapon["D"], "Ability": words}
    figures = {"A": weapon["A"], "BS": hit, "S": weapon["S"], "AP": -weapon["AP"]}
    return {**figures, "D": weapon["D"], "Keywords": words}


def random_model(dice, is_pooled):
    return {
        "T": dice.randint(3, 6),
        "W": dice.randint(1, 4),
        "Sv": dice.randint(2, 6),
        "inv": 7 if is_pooled else dice.choice([4, 5, 7, 7]),
        "ward": dice.choice([5, 7, 7]),
    }


def add_defenders(game, name, number, model):
    texts, keywords = [], ["Infantry"]
    if model["inv"] < 7:
        texts.append(ability("Invulnerable Save", f"{model['inv']}+"))
    if model["ward"] < 7 and game.game == "aos-4":
        keywords.append(f"WARD ({model['ward']}+)")
    elif model["ward"] < 7:
        texts.append(ability("Feel No Pain", f"{model['ward']}+"))
    stats = {"T": model["T"], "W": model["W"], "Sv": f"{model['Sv']}+"}
    game.unit(name, game.models(f"{name} model", number, keywords=keywords, **stats), *texts)


@pytest.mark.parametrize("seed", range(scaled(5, 25)))
@pytest.mark.parametrize("name", SYSTEMS)
def test_dice_agree(name, seed, tmp_path):
    dice, game, is_pooled = (
        random.Random(f"{name} {seed}"),
        OddsGame(tmp_path, name),
        name == "aos-4",
    )
    weapons = {f"Weapon {n}": random_weapon(dice, is_pooled) for n in range(dice.randint(1, 3))}
    bearers = (
        game.models(f"With {title}", own["copies"], game.weapon(title, cells(own, is_pooled)))
        for title, own in weapons.items()
    )
    game.unit("Ours", *bearers)
    models, picks = [random_model(dice, is_pooled)] * dice.choice([1, 2, 3, 5]), '"Ours", "Guard"'
    add_defenders(game, "Guard", len(models), models[0])
    if not is_pooled and seed % 5:
        models.append(random_model(dice, is_pooled) | {"W": 5})
        add_defenders(game, "Chief", 1, models[-1])
        picks += ', { name = "Chief", attached = "Guard" }'
    switches = ["cover", "reroll-hits=ones", *([] if is_pooled else ["half-range"])]
    when = [switch for switch in switches if dice.random() < 0.4]

    exact = game.odds(picks)("Ours", "Guard", *when)
    (phase,) = exact["phases"].values()
    # The order of the weapons, and whether to use Lethal Hits, are the attacker's choices.
    names = [weapon["name"].partition(",") for weapon in phase["weapons"]]
    used = [(weapons[n], "Lethal Hits" in weapons[n]["words"] and not way) for n, _, way in names]
    assert len(used) == len(weapons)
    lost, slain = [0] * len(exact["damage"]), [0] * len(exact["slain"])
    for _ in range(TRIALS):
        table = Table(name, models, when, dice)
        (table.pool_damage if is_pooled else table.shoot)(used)
        lost[table.lost] += 1 / TRIALS
        slain[len(models) - len(table.models)] += 1 / TRIALS
    for rolled, chances in ((lost, exact["damage"]), (slain, exact["slain"])):
        assert sum(chances) == pytest.approx(1, abs=1e-12)
        for seen, chance in zip(accumulate(rolled), accumulate(chances), strict=True):
            assert (
                abs(seen - chance)
                <= 4.5 * sqrt(max(chance * (1 - chance), 0) / TRIALS) + 3 / TRIALS
            )
