"""The game's words as numbers. `_words.pxd` repeats them as C constants, and a test keeps the two alike."""

COMPILED = 0  # 1 inside compiled modules
NONE = -1

MIGHT, FAITH, REASON, ERAS = range(4)
MILITARY, RELIGIOUS, CIVIL, COLOURS = range(4)
SMALL, MEDIUM, LARGE = range(1, 4)  # a tile's side
HAMLET = 6  # a kind is 3 * colour + side - 1
KINDS = 9
SEATS = 5

EXCHANGE, TRAVEL, BUILD, UPGRADE, DEMOLISH, POPULATE, RENOVATE, CHOOSE, SHRINK, END = range(10)
NO_TILE, NO_CUBE, DOMINION, HIERARCHY = range(4)  # why an echo stops
ECHO, STOPPED, PARADOX, ERASED, JOIN, DOWNSIZING, FOLLOWED, REMOVED, RENOVATED, EVENTS = range(10)

# Terrain under a tile, as flags.
FOREST = 1
MOUNTAIN = 2
TERRAINS = 4

# A cell is 32 * row + column, and a row of cells is one integer. The margin keeps every neighbour in range.
ROWS = 32
MARGIN = 3
CELLS = 1024
