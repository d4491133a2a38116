"""The tools, layers and panel that change a building to ask "what if"."""
