"""Lets a student see objects: as a picture, and line by line as their code runs."""
