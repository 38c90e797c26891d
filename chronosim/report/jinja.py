"""The Jinja environment for every page. It escapes all that a template shows."""

import jinja2

PAGES = jinja2.Environment(
    loader=jinja2.PackageLoader("chronosim.report"),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
    undefined=jinja2.StrictUndefined,
)
PAGES.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
