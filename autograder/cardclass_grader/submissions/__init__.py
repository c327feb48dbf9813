"""Takes downloads in, and decides whose each attempt is and which one counts."""
