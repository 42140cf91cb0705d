"""The command `oyster`."""

import signal
import sys

from . import _native


def main() -> int:
    """Runs the command line, and returns its exit status."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.main(["oyster", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
