"""Everything that Sightwalk computes. Nothing here needs a display."""
