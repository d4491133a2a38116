"""Machine instructions on 64-bit words that numba does not offer. For use inside kernels."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic as _intrinsic

intrinsic: Any = _intrinsic

ZERO, ONE, FULL = np.uint64(0), np.uint64(1), np.uint64(2**64 - 1)
WIDTH = 8
"""The words in a row that `merge_rows` takes, and the number of rows that it takes at once."""


@intrinsic
def count_bits(context: Any, word: Any) -> Any:
    return types.int64(types.uint64), lambda _, code, signature, args: code.ctpop(args[0])


@intrinsic
def lowest_bit(context: Any, word: Any) -> Any:
    """The place of the lowest bit that is set, or 64."""
    never = ir.IntType(1)(0)
    return types.int64(types.uint64), lambda _, code, signature, args: code.cttz(args[0], never)


@intrinsic
def merge_rows(context: Any, table: Any, picks: Any, at: Any, out: Any) -> Any:
    """out |= table[pick] for each of picks[at : at + WIDTH]. True if `out` is then all ones."""

    def emit(target: Any, code: Any, signature: Any, args: Any) -> Any:
        rows, chosen, merged = (
            target.make_array(signature.args[k])(target, code, args[k]).data for k in (0, 1, 3)
        )
        index, row, whole = ir.IntType(64), ir.VectorType(ir.IntType(64), WIDTH), ir.IntType(512)
        merged = code.bitcast(merged, row.as_pointer())
        value = code.load(merged, typ=row, align=8)
        for k in range(WIDTH):
            pick = code.zext(code.load(code.gep(chosen, [code.add(args[2], index(k))])), index)
            first = code.gep(rows, [code.mul(pick, index(WIDTH))])
            address = code.bitcast(first, row.as_pointer())
            value = code.or_(value, code.load(address, typ=row, align=8))
        code.store(value, merged, align=8)
        return code.icmp_unsigned("==", code.bitcast(value, whole), whole(-1))

    return types.boolean(table, picks, types.int64, out), emit
