"""Where the command starts."""

import sys


def main() -> int:
    try:
        # A short run spends most of its time on this import, so Ctrl-C often comes here.
        from .cli import run

        return run()
    except KeyboardInterrupt:
        print("cusmith: interrupted", file=sys.stderr)
        return 130


if __name__ == "__main__":
    sys.exit(main())
