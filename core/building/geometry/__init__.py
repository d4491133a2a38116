"""Triangles, sections, lattices and graphs. Nothing here knows of buildings."""
