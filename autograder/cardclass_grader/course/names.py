"""Names and ids made comparable, however a system or a person has spelt them."""

import re
import unicodedata
from functools import lru_cache


def words(text: str) -> list[str]:
    """The words of a name or a heading, without case, accents or punctuation."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    if not letters.isascii():
        letters = "".join(char for char in letters if not unicodedata.combining(char))
    return re.findall(r"[^\W_]+", letters)


def squashed(text: str) -> str:
    """The same for "Team A" and "team_a"."""
    return "".join(words(text))


def name_key(name: str) -> tuple[str, ...]:
    """The same for "Núñez, José" and "Jose Nunez". Moodle's file names lose their apostrophes."""
    return tuple(sorted(words(re.sub("['’]", "", name))))


@lru_cache(maxsize=4096)
def name_forms(name: str) -> frozenset[str]:
    """The ways in which a sheet or a file's name may hold it: "lee sam", "samlee", "leesam"."""
    parts = words(name)
    joined = {"".join(parts[first:] + parts[:first]) for first in range(len(parts))}
    return frozenset({*joined, " ".join(name_key(name))} - {""})


def may_be_one_name(name: str, other: str) -> bool:
    """False if both are given and they share no word. A nickname leaves the surname."""
    shared = {word for word in set(name_key(name)) & set(name_key(other)) if len(word) > 1}
    return not (name and other) or bool(shared or name_forms(name) & name_forms(other))


def id_key(text: str) -> str:
    """Letter case does not count, and a spreadsheet drops an id's leading zeros."""
    text = text.strip()
    if text.isdecimal():
        return text.lstrip("0") or "0"
    return unicodedata.normalize("NFC", text).casefold()
