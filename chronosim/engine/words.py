# compiled into its importers
"""The game's words as numbers, and the sizes that the limits on the rules allow."""

COMPILED = False  # what stands under `if not w.COMPILED` is dropped from compiled modules
NONE = -1

MIGHT, FAITH, REASON, ERAS = range(4)
MILITARY, RELIGIOUS, CIVIL, COLOURS = range(4)
SMALL, MEDIUM, LARGE = range(1, 4)  # a tile's side
SIDES = LARGE + 1  # for arrays by side
AROUND_START, AROUND_END = 12, 16  # times a side, where the neighbours of such a tile lie in `Land.around`
HAMLET = 6  # a kind is 3 * colour + side - 1
KINDS = 9
PAIRS = ERAS * ERAS  # where two pawns stand: 3 times one's board plus the other's

EXCHANGE, TRAVEL, BUILD, UPGRADE, DEMOLISH, POPULATE, RENOVATE, CHOOSE, SHRINK, END, SWAP = range(11)
PER_JOIN, PER_PARADOX, PER_DOWNSIZING, PER_BUILDING, PER_CUBE = range(7, 12)  # a reward's triggers, after the verbs
NO_TILE, NO_CUBE, DOMINION, HIERARCHY = range(4)  # why an echo stops
ECHO, STOPPED, PARADOX, ERASED, JOIN, DOWNSIZING, FOLLOWED, REMOVED, RENOVATED = range(9)  # events
DEMOLITION, REWARDED, COLLECTED, EVENTS = range(9, 13)
FOR_EXCHANGE, FOR_TRAVEL, FOR_DEMOLITION, FOR_TERRAIN, BONUS, REWARD, HOUSE, INCOME = range(8)  # why écus move
CAUSES = INCOME + ERAS  # income has one for each board
FIXED, ROTATE, SNAKE, POOREST_FIRST = range(4)  # turn orders
ACTING, MAY_SWAP, MAY_EXCHANGE = range(3)  # how much of a turn's opening is left

# The parts of an action's code (see `bits.encode`). Its head is the verb, the era and the kind.
HEADS = 1 << 9
VERB_BITS, HEAD_BITS, CELL_BITS, CARD_BITS = 15 << 27, 511 << 22, 1023 << 12, 4095
ERA_FLAG, KIND_FLAG = 1 << 22, 1 << 23  # the era and the kind share their bits, so in a mask these stand for them

# What a house rule's hook can read from its table, as flags. READS_DOMAINS is the first of three, one for each era.
READS_SEAT, READS_ROUND, READS_ECUS, READS_DICE, READS_INCOME, READS_POSITION, READS_DOMAINS = 1, 2, 4, 8, 16, 32, 64
READS_BOARDS = READS_INCOME | READS_POSITION | 7 * READS_DOMAINS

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
MOST_ECUS = 1_000_000
MOST_ROUNDS = 50
MOST_REWARDS = 8
MOST_SITES = 26 * 26
SLOTS = 1 + 60 * KINDS + 60  # on a board: none, every tile, and the printed hamlets
