"""Pruning by taste, which is a setting of a player."""

from chronosim.engine.bits import struct


@struct
class Pruning:
    """What a player does not care to tell apart. With none of it, every move that makes a difference is found."""

    demolitions: bool = False  # leave out those in domains that pay no rival
    reason: bool = False  # an echo on Reason matters only near cubes
    sites: bool = False  # a small building that can't lead a domain on its board does the same anywhere
    links: bool = False  # a tile and then a hamlet that links it to another domain are not also found as one move
    shrinks: bool = False  # while moves are weighed, its own building shrinks to any place
