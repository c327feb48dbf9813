class Playlist:
    def __init__(self):
        self.songs = []

    def add_song(self, song):
        self.songs.append(song)

    def total_play_time(self):
        return sum(song.duration for song in self.songs)

    def display(self):
        if not self.songs:
            print("The playlist is empty.")
        for song in self.songs:
            print(song)

