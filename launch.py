"""python launch.py --config=configs/NAME.py[:VARIANT] [--workdir=DIR] [--config.field=value]"""

import sys

from arithjax.cli import main

if __name__ == "__main__":
    sys.exit(main(["run", *sys.argv[1:]]))
