"""The flags of each command. These modules load nothing heavy, so that --help is quick."""

import argparse
from collections.abc import Callable

# Takes a command's name, the module of ``commands`` that carries it out, and a summary.
Command = Callable[[str, str, str], argparse.ArgumentParser]
