"""One short file per experiment, each with ``get_config(variant)``."""
