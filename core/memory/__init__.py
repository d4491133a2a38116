"""Memories: arrays in, arrays out. Nothing here knows of buildings or mazes."""

from sightwalk.core.memory.associative import AssociativeMemory, MemorySettings
from sightwalk.core.memory.blocks import Block, CustomBlock, ShapeBlock, VectorBlock, depth_first
from sightwalk.core.memory.kernels import ADAPT, GROW, RECALL
from sightwalk.core.memory.minerva import Minerva2
from sightwalk.core.memory.rbmm import RBMM
from sightwalk.core.memory.shapes import align, decode_shapes, encode_shapes
from sightwalk.core.memory.traces import Echo

__all__ = [
    "ADAPT",
    "GROW",
    "RBMM",
    "RECALL",
    "AssociativeMemory",
    "Block",
    "CustomBlock",
    "Echo",
    "MemorySettings",
    "Minerva2",
    "ShapeBlock",
    "VectorBlock",
    "align",
    "decode_shapes",
    "depth_first",
    "encode_shapes",
]
