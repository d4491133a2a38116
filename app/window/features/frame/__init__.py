"""The window's own menus and panels."""
