"""Storeys drawn as an architect's plans."""
