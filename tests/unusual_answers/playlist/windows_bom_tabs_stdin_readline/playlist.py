# -*- coding: utf-8 -*-
"""
Spyder Editor

@author: Zoë
"""
import sys
#%% output and input

def écrire(texte, fin="\n"):
	sys.stdout.write("%s%s" % (texte, fin)); sys.stdout.flush()

def lire(question):
	écrire(question, "")
	ligne = sys.stdin.readline()
	if not ligne: raise EOFError
	return ligne

#%% classes
class Song:
	def __init__(self, title, artist, duration):
		self.title = title
		self.artist = artist
		self.duration = duration

	def __str__(self):
		return f"Title: {self.title} Artist: {self.artist} Duration(seconds): {self.duration}"


class Playlist:
	def __init__(self):
		self.songs = []

	def add_song(self, song):
		self.songs.append(song)

	def total_play_time(self):
		return sum(song.duration for song in self.songs)

	def display(self):
		if not self.songs:
			écrire("The playlist is empty.")
		for song in self.songs:
			écrire(song)

#%% test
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

#%% program
def ask_text(prompt: str) -> str:
	"""Ask until something is typed, and return it without the spaces around it."""
	while True:
		answer = lire(prompt).strip()
		if answer != "":
			return answer
		écrire("Please type something.")


def ask_seconds(prompt):
	while True:
		answer = lire(prompt).strip()
		if answer.isdecimal() and int(answer) > 0:
			return int(answer)
		écrire("Please enter a whole number of seconds.")


def run_playlist():
	écrire("Welcome to my playlist!")
	playlist = Playlist()
	while True:
		écrire("1 - Add a new song\n2 - List all songs\n3 - Display total playtime\n4 - exit")
		choice = lire("Please enter your choice:").strip()
		if choice == "1":
			title = ask_text("Title of the song: ")
			artist = ask_text("Name of the artist: ")
			playlist.add_song(Song(title, artist, ask_seconds("Duration (seconds): ")))
		elif choice == "2":
			playlist.display()
		elif choice == "3":
			écrire(f"Total play time: {playlist.total_play_time()}")
		elif choice == "4":
			écrire("Thank you. Bye!")
			return
		else:
			écrire("Please enter 1, 2, 3 or 4.")

if __name__ == "__main__": run_playlist()
