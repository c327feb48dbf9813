"""Text is read as it was written."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardclass.errors import Unreadable
from cardclass.text_files import decode

WORDS = st.sampled_from(["Ann", "Zoë", "Nguyễn", "李", "O’Neil", "½", "©", "€", "♠", "4021,", "\n"])


@given(st.lists(WORDS).map("".join), st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
def test_unicode_is_never_taken_for_windows_text(text, encoding):
    assert decode(text.encode(encoding)).content == text


def test_windows_text():
    assert decode("Zoë O’Neil".encode("cp1252")).content == "Zoë O’Neil"


def test_other_bytes_are_refused_by_name():
    with pytest.raises(Unreadable, match=r"list\.csv is not text in UTF-8"):
        decode(b"\x81\xff", "list.csv")
