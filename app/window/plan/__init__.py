"""The plan view: a camera, a stack of layers and one mouse tool."""
