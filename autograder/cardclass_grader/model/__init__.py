"""Plain data, and the rules that need nothing else: students, attempts, lateness and settings."""
