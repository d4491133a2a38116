"""The building itself: how its file is read, its plan and edits to it."""
