"""Isovists, surprise maps and maze learning. docs/reference.md describes every name.

This folder installs as `sightwalk` itself. Each name in the stub beside it loads on first use.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
