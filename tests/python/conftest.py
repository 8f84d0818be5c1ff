import os
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("TALLYMARK_BUILD", ROOT / "build"))
COMMAND = BUILD / "tallymark"
