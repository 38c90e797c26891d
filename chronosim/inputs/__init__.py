"""Reading what users give us: their files, tables and plugins, and the error for whatever they can mend."""

from chronosim.inputs.errors import InputError, located, wrong_type
from chronosim.inputs.extras import needing
from chronosim.inputs.plugins.blame import blamed_on, is_ours
from chronosim.inputs.plugins.catalogue import BUILT_IN_ORIGIN, Catalogue, Entry, refuse_if_empty
from chronosim.inputs.plugins.importing import import_plugin, modules_of, start_afresh
from chronosim.inputs.plugins.live import PluginSource, plugin_of, plugin_of_this_process, plugins_from
from chronosim.inputs.plugins.memory import may_keep_something
from chronosim.inputs.plugins.options import Maker, find_option, name_of, options_of
from chronosim.inputs.plugins.plugin import PACKAGE_PREFIX, File, Plugin, attach, read_plugin, shipped_plugins
from chronosim.inputs.plugins.surroundings import kept_apart
from chronosim.inputs.sections import Section, as_list, by_checked_key, validate
from chronosim.inputs.text import decode, find_file, parse_value, read_text, read_toml, shipped_configs, split_commas
from chronosim.inputs.wording import fold, near_match, quote, spell
