"""Reading what users give us: their files, tables and plugins, and the error for whatever they can mend."""

from chronosim.inputs.errors import InputError, located
from chronosim.inputs.extras import needing
from chronosim.inputs.plugins.catalogue import BUILT_IN_ORIGIN, Catalogue, Entry, refuse_if_empty
from chronosim.inputs.plugins.live import plugin_of
from chronosim.inputs.plugins.options import Maker, find_option, options_of
from chronosim.inputs.plugins.plugin import Plugin, blamed_on, import_plugin, read_plugin, shipped_plugins
from chronosim.inputs.sections import Section, as_list, validate
from chronosim.inputs.text import decode, find_file, parse_value, read_text, read_toml, shipped_configs, split_commas
from chronosim.inputs.wording import fold, near_match, quote, spell

Table = Section

__all__ = [
    "BUILT_IN_ORIGIN",
    "Catalogue",
    "Entry",
    "InputError",
    "Maker",
    "Plugin",
    "Section",
    "Table",
    "as_list",
    "blamed_on",
    "decode",
    "find_file",
    "find_option",
    "fold",
    "import_plugin",
    "located",
    "near_match",
    "needing",
    "options_of",
    "parse_value",
    "plugin_of",
    "quote",
    "read_plugin",
    "read_text",
    "read_toml",
    "refuse_if_empty",
    "shipped_configs",
    "shipped_plugins",
    "spell",
    "split_commas",
    "validate",
]
