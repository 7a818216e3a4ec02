"""The `cellerity` command."""

import sys

from ._native import command


def main() -> None:
    """Runs the command, and ends the process."""
    command(sys.argv[1:])


if __name__ == "__main__":
    main()
