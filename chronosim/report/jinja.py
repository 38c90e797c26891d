"""The Jinja environment for every page. It escapes all that a template shows."""

import jinja2


def new_environment() -> jinja2.Environment:
    return jinja2.Environment(
        loader=jinja2.PackageLoader("chronosim.report"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        undefined=jinja2.StrictUndefined,
    )
