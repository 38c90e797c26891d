"""Reading what users give us: their files, tables and plugins, and the error for whatever they can mend."""

from chronosim.inputs.errors import InputError, located
from chronosim.inputs.extras import needing
from chronosim.inputs.live import plugin_of
from chronosim.inputs.plugins import Plugin, blamed_on, import_plugin, read_plugin
from chronosim.inputs.sections import Section, as_list, validate
from chronosim.inputs.text import decode, find_file, parse_value, read_text, read_toml, shipped_configs, split_commas
from chronosim.inputs.wording import fold, near_match, quote, spell

Table = Section

__all__ = [
    "InputError",
    "Plugin",
    "Section",
    "Table",
    "as_list",
    "blamed_on",
    "decode",
    "find_file",
    "fold",
    "import_plugin",
    "located",
    "near_match",
    "needing",
    "parse_value",
    "plugin_of",
    "quote",
    "read_plugin",
    "read_text",
    "read_toml",
    "shipped_configs",
    "spell",
    "split_commas",
    "validate",
]
