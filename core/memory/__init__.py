"""Memories: arrays in, arrays out. Nothing here knows of buildings or mazes."""

from sightwalk.core.memory.associative import AssociativeMemory, MemorySettings
from sightwalk.core.memory.blocks import Block, CustomBlock, ShapeBlock, VectorBlock, depth_first
from sightwalk.core.memory.kernels import ADAPT, GROW, RECALL
from sightwalk.core.memory.shapes import align, decode_shapes, encode_shapes

__all__ = [
    "ADAPT",
    "GROW",
    "RECALL",
    "AssociativeMemory",
    "Block",
    "CustomBlock",
    "MemorySettings",
    "ShapeBlock",
    "VectorBlock",
    "align",
    "decode_shapes",
    "depth_first",
    "encode_shapes",
]
