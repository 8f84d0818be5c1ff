"""The manual's pages and their blocks of code."""

import re
import textwrap
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
PAGES = sorted([*ROOT.glob("*.md"), *(ROOT / "docs").rglob("*.md")])


def blocks(page):
    """Pairs of a language and its code."""
    found = re.findall(r"^( *)```(\w*)\n(.*?)^\1```", page.read_text(), re.DOTALL | re.MULTILINE)
    return [(language, textwrap.dedent(code)) for _, language, code in found]


def all_blocks(wanted):
    found = [code for page in PAGES for language, code in blocks(page) if language == wanted]
    assert found, wanted
    return found
