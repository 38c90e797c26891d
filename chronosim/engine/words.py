"""The game's words as numbers, and the sizes that the limits on the rules allow."""

COMPILED = False  # true inside compiled modules
NONE = -1

MIGHT, FAITH, REASON, ERAS = range(4)
MILITARY, RELIGIOUS, CIVIL, COLOURS = range(4)
SMALL, MEDIUM, LARGE = range(1, 4)  # a tile's side
SIDES = LARGE + 1  # for arrays by side
HAMLET = 6  # a kind is 3 * colour + side - 1
KINDS = 9
PAIRS = ERAS * ERAS  # where two pawns stand: 3 times one's board plus the other's

EXCHANGE, TRAVEL, BUILD, UPGRADE, DEMOLISH, POPULATE, RENOVATE, CHOOSE, SHRINK, END, SWAP = range(11)
NO_TILE, NO_CUBE, DOMINION, HIERARCHY = range(4)  # why an echo stops
ECHO, STOPPED, PARADOX, ERASED, JOIN, DOWNSIZING, FOLLOWED, REMOVED, RENOVATED, EVENTS = range(10)
FOR_EXCHANGE, FOR_TRAVEL, FOR_DEMOLITION, FOR_TERRAIN, BONUS, REWARD, HOUSE, INCOME = range(8)  # why écus move
CAUSES = INCOME + ERAS  # income has one for each board
FIXED, ROTATE, SNAKE, POOREST_FIRST = range(4)  # turn orders
ACTING, MAY_SWAP, MAY_EXCHANGE = range(3)  # how much of a turn's opening is left

# The terrain under a tile, as flags. Those that can bear a surcharge come first.
FOREST, MOUNTAIN, FURTHER, RIVER, PLAIN = 1, 2, 4, 64, 128  # FURTHER is the first of four
GROUNDS = RIVER  # the most mixes of them that can differ in surcharge

# A cell is 32 * row + column, and a row of cells is one integer. The margin keeps every neighbour in range.
ROWS = 32
MARGIN = 3
CELLS = ROWS * ROWS

SEATS = 5
ONE_OF_EACH = 0x111  # as packed cards
MOST_CARDS = 8  # in a hand
MOST_ROUNDS = 50
MOST_SITES = 26 * 26
SLOTS = 1 + 60 * KINDS + 60  # on a board: none, every tile, and the printed hamlets
