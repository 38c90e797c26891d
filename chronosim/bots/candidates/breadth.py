# compiled into its importers
"""How finely a player tells moves apart. Each choice costs time."""

from chronosim.engine.bits import struct


@struct
class Breadth:
    every_demolition: bool = False  # even in domains that pay no rival
    every_echo: bool = False  # otherwise an echo on Reason matters only near cubes
    every_site: bool = False  # otherwise a small building that can't lead a domain does the same anywhere
    every_shrink: bool = False  # otherwise trials shrink a building to any place, and reuse their choices in ties
    links: bool = False  # a tile, and then a hamlet that links it to another domain, are also found as one move
