"""The former name of `sections`."""

from chronosim.inputs.sections import Section as Table
from chronosim.inputs.sections import as_list, validate

__all__ = ["Table", "as_list", "validate"]
