"""The two protocols, and how a config's variants change it."""

from typing import Any

from ml_collections import ConfigDict

from arithjax.errors import InputError

SOUND_PROTOCOL = {
    "one_curve_per_class": True,
    "include_cm": False,
    "split": "twist_family",
    "validation_fraction": 0.1,
    "test_fraction": 0.2,
    "null_model": "sato_tate",
}

PAPER_PROTOCOL = {
    "one_curve_per_class": False,
    "split": "curve",
    "validation_fraction": 0.0,
    "null_model": "rounded_sato_tate",
}

_PAPER = SOUND_PROTOCOL | PAPER_PROTOCOL | {"multipliers": "characters"}
_SOUND = SOUND_PROTOCOL | {"multipliers": "characters"}

# The audit's arms. Each differs from one of the two protocols in one way at most.
ARMS: dict[str, dict[str, Any]] = {
    "paper": _PAPER,
    "paper_by_class": _PAPER | {"split": "isogeny_class"},
    "paper_by_family": _PAPER | {"split": "twist_family"},
    "sound": _SOUND,
    "sound_shuffled": _SOUND | {"null_model": "shuffled"},
    "sound_random_signs": _SOUND | {"null_model": "random_signs"},
    "sound_random_phases": _SOUND | {"multipliers": "random_phases"},
}


def apply_variant(config: ConfigDict, variant: str, **variants: dict[str, Any]) -> ConfigDict:
    """Change those of the named variant's fields that the config has. No name changes nothing."""
    if variant and variant not in variants:
        choices = " and ".join(f":{name}" for name in variants)
        raise InputError(f"This config has no variant :{variant}. It has {choices}.")
    config.update({k: v for k, v in variants.get(variant, {}).items() if k in config})
    return config
