"""Between an address and the core: the typed query, edits to it, its controls and the cache."""
