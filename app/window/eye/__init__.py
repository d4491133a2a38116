"""The view from a visitor's eye."""

from sightwalk.app.window.eye.view import EyeView

__all__ = ["EyeView"]
