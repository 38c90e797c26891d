"""The names of the boards, colours and buildings (rules 1.1 and 1.3), in the order in which the engine numbers them."""

ERAS = ("might", "faith", "reason")
COLOURS = ("military", "religious", "civil")
KINDS = ("watchtower", "keep", "castle", "chapel", "monastery", "abbey", "hamlet", "town", "city")
SIDES = (1, 2, 3) * len(COLOURS)  # the side of each kind's tile, in cells
PUBLISHED_TERRAINS = ("plain", "forest", "mountain", "river")


def spell_ecus(ecus: int) -> str:
    return "1 écu" if ecus == 1 else f"{ecus} écus"
