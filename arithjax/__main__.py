import sys

from arithjax.cli import main

sys.exit(main())
