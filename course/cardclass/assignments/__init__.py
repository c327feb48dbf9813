"""The kit's assignments, a package each. They use only the names that an instructor has."""
