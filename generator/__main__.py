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
    except ModuleNotFoundError as error:
        # Only in a checkout: pip brings these with the package.
        if error.name not in ("filelock", "jinja2", "yaml"):
            raise
        remedy = f'"{sys.executable}" -m pip install filelock Jinja2 PyYAML'
        print(f"cusmith: {error}; run {remedy}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
