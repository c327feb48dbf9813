import json
from pathlib import Path

from music import *
from volume_check import test_volume

MENU = json.loads(Path(__file__).with_name("menu.json").read_text())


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
        for item in MENU.items():
            print(*item, sep=" - ")
        choice = input("Please enter your choice:").strip()
        if choice == "1":
            title = ask_text("Title of the song: ")
            artist = ask_text("Name of the artist: ")
            playlist.add_song(Song(title, artist, ask_seconds("Duration (seconds): ")))
        elif choice == "2":
            playlist.display()
        elif choice == "3":
            print(f"Total play time: {playlist.total_play_time()}")
        elif choice == "4":
            print("Thank you. Bye!")
            return
        else:
            print("Please enter 1, 2, 3 or 4.")


if __name__ == "__main__":
    run_playlist()
