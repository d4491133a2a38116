"""Isovists and maps: making, colouring, explaining and comparing them."""
