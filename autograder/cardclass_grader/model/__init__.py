"""Plain data, and the rules that need nothing else: settings, standings and lateness."""
