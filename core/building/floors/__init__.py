"""Where a person can stand and walk: the surface, its regions, storeys, routes and grids."""
