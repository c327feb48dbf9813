"""A note or a warning as HTML."""

import re

from markupsafe import Markup, escape

from cardclass.feedback.display.templates import with_code

_CODE = re.compile(r"(?<!\w)`[^`\n]+`(?!\w)")
#: A file's ending, a folder, or a backtick inside a word.
_SIGN_OF_A_NAME = re.compile(r"\.[^\W\d]|/|`")


def note_html(note: str) -> Markup:
    """Code between backticks is set as code, unless they may be part of what a user has named."""
    return escape(note) if _SIGN_OF_A_NAME.search(_CODE.sub("", note)) else with_code(note)
