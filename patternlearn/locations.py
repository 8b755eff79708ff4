"""Where the app's own files are."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
SITE = _PACKAGE / "site" if (_PACKAGE / "site").is_dir() else _PACKAGE.parent
"""The folder of app.py and sample_data: inside the package in a wheel, and beside it in a checkout."""
