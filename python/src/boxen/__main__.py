"""`python -m boxen` is the `boxen` command."""

import sys

from ._cli.main import main

if __name__ == "__main__":
    sys.exit(main())
