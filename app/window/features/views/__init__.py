"""The 3D and Eye views."""
