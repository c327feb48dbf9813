"""Tells which earlier import a file goes on from, by what is typed in it and not by its name."""

from collections.abc import Mapping
from copy import deepcopy
from dataclasses import replace

from cardclass_grader.team.items import Key

#: By a row's key and then by column, the digests of the cells that were entered.
Version = dict[str, dict[str, str]]


class Versions:
    """What has been entered from each sheet, an import at a time."""

    def __init__(self, stored: dict[str, list[Version]]) -> None:
        self._stored = stored
        self._new: list[tuple[str, Version]] = []

    def go_on_from(self, sheet: str, typed: Mapping[Key, Mapping[str, str]]) -> Version:
        """A copy of the version from which the fewest rows differ, to note new entries in.

        For another marker's part of the sheet, that is the sheet as it was written.
        """

        def distance(version: Version) -> int:
            bases = ((as_in(version, key), cells) for key, cells in typed.items())
            return sum(replace(base, **cells) != base for base, cells in bases)

        keys = set(map(str, typed))
        earlier = [each for each in self._stored.get(sheet, []) if keys & each.keys()]
        version = deepcopy(min([*reversed(earlier), {}], key=distance))
        self._new.append((sheet, version))
        return version

    def gave(self, key: Key, column: str, digest: str) -> bool:
        """Whether any copy of the row's sheet has entered this."""
        versions = self._stored.get(key.sheet, [])
        return any(each.get(str(key), {}).get(column) == digest for each in versions)

    def to_store(self) -> dict[str, list[Version]]:
        stored = deepcopy(self._stored)
        for sheet, version in self._new:
            if version and version not in stored.setdefault(sheet, []):
                stored[sheet].append(version)
        return stored


def as_in(version: Version, key: Key) -> Key:
    return replace(key, **version.get(str(key), {}))
