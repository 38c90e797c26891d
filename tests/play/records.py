"""Records that start from a set position."""

import json


def tile(era, kind, at, owner=None, **more):
    return {"era": era, "kind": kind, "at": at, **({} if owner is None else {"owner": owner}), **more}


def starting(hands, buildings=(), lines="", round=1, ecus=(4, 4), seed=1, **more):
    position = {
        "round": round,
        "seat": 0,
        "ecus": list(ecus),
        "hands": hands,
        "pawns": [["might", "might"]] * 2,
        "buildings": list(buildings),
    }
    return f"players: 2\nseed: {seed}\nposition: {json.dumps(position | more)}\n{lines}\n"


# A hamlet at e9 joins two keeps of equal power.
def tied(owners):
    return [tile("might", "keep", "c8", owners[0]), tile("might", "keep", "f8", owners[1])]
