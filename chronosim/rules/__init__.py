"""Declares each rule with its limits and meaning, and reads maps. What a rule does is left to the engine."""

from chronosim.rules.data import describe_differences, differences, from_data, to_data, to_toml
from chronosim.rules.draft import Draft, published, with_overrides
from chronosim.rules.house import HOOKS, HouseRule, HouseRules
from chronosim.rules.keys import COUNTS, TABLES, adjusted, check_key, flatten, for_turn, plain, read_key, tidy
from chronosim.rules.listing import list_keys
from chronosim.rules.load import RULES_FILES, apply_file, find_rules_file, load_rules
from chronosim.rules.maps.map import BUILT_IN_MAPS, Map, built_in_map, draw_map, load_map, stored_map
from chronosim.rules.maps.text import SYMBOLS
from chronosim.rules.model import RULES, Rules, warnings_about
from chronosim.rules.named import Named
from chronosim.rules.names import COLOURS, ERAS, KINDS, SIDES, spell_ecus
from chronosim.rules.reward import TRIGGERS, Reward
from chronosim.rules.rule import PLAYER_COUNTS
from chronosim.rules.setup import Setup
