"""Where the generator's own files are."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
# Inside the package once installed; beside it in a checkout.
TEMPLATES = (PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent) / "templates"
