"""The made-up class of `cardclass demo`."""
