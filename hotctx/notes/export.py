"""A snapshot's public fields, for other programs."""

import sys

import yaml

from hotctx.model import HotCache


def as_yaml(hot_cache: HotCache | None) -> str:
    return yaml.safe_dump({"hot_cache": hot_cache}, sort_keys=False, allow_unicode=True, width=sys.maxsize)
