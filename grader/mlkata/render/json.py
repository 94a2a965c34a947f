"""A Result as JSON."""

import json

import msgspec

from mlkata.portable.result import Result


def to_json(result: Result) -> str:
    """ASCII only, so that it survives any console."""
    return json.dumps(msgspec.to_builtins(result), indent=2)
