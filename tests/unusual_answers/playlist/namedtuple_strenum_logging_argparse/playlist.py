#!/usr/bin/env python3
"""My playlist.

>>> Playlist().total_play_time()
0
"""
import argparse
import logging
import typing as t
from enum import StrEnum

log = logging.getLogger(__name__)


class Choice(StrEnum):
    ADD = "1"
    LIST = "2"
    TOTAL = "3"
    EXIT = "4"


class Song(t.NamedTuple):
    title: str
    artist: str
    duration: t.Annotated[int, "seconds"]

    def __str__(self):
        return "Title: {} Artist: {} Duration(seconds): {}".format(*self)


class Playlist:
    def __init__(self):
        self.songs = []

    def add_song(self, song):
        log.debug("adding %r", song)
        self.songs += song,

    def total_play_time(self):
        return sum(song.duration for song in self.songs)

    def display(self):
        if not self.songs:
            print("The playlist is empty.")
        for song in self.songs:
            print(song)


def test_volume(Volume) -> None:
    v = Volume()
    assert v.level == 5
    for expected in (6, 7, 8, 9, 10, 10, 10):
        v.up()
        assert v.level == expected
    for expected in (9, 8, 7, 6, 5, 4, 3, 2, 1, 0, 0, 0):
        v.down()
        assert v.level == expected
    v.up()
    assert v.level == 1


def ask_text(prompt: str) -> str:
    """Ask until something is typed, and return it without the spaces around it."""
    while True:
        answer = input(prompt).strip()
        if answer != "":
            return answer
        print("Please type something.")


def ask_seconds(prompt):
    while True:
        answer = input(prompt).strip()
        if answer.isdecimal() and int(answer) > 0:
            return int(answer)
        print("Please enter a whole number of seconds.")


def run_playlist():
    print("Welcome to my playlist!")
    playlist = Playlist()
    while True:
        print("1 - Add a new song\n2 - List all songs\n3 - Display total playtime\n4 - exit")
        choice = input("Please enter your choice:").strip()
        if choice == Choice.ADD:
            title = ask_text("Title of the song: ")
            artist = ask_text("Name of the artist: ")
            playlist.add_song(Song(title, artist, ask_seconds("Duration (seconds): ")))
        elif choice == Choice.LIST:
            playlist.display()
        elif choice == Choice.TOTAL:
            print(f"Total play time: {playlist.total_play_time()}")
        elif choice == Choice.EXIT:
            print("Thank you. Bye!")
            return
        else:
            print("Please enter 1, 2, 3 or 4.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("-v", action="store_true")
    logging.basicConfig(level="DEBUG" if parser.parse_args().v else "WARNING")
    raise SystemExit(run_playlist())
