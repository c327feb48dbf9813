class Song:
    def __init__(self, title, artist, duration):
        self.title = title
        self.artist = artist
        self.duration = duration

    def __str__(self):
        return f"Title: {self.title} Artist: {self.artist} Duration(seconds): {self.duration}"

