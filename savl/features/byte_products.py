"""A tile of an integer matrix product, held in vector registers: a numba intrinsic.

BLAS has no integer product, and numba's loops cannot keep a tile of sums in registers. Processors
with VNNI multiply and add 64 pairs of bytes in one instruction. Elsewhere the bytes are stored as
16-bit numbers, and the sums are written as portable vector code. Both are exact.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.registry import cpu_target
from numba.extending import intrinsic

TILE_ROWS = 4
TILE_COLUMNS = 32
DEPTH = 128

_HAS_VNNI = "+avx512vnni" in cpu_target.target_context.codegen().magic_tuple()[2]
ROW_TYPE, COLUMN_TYPE = (np.uint8, np.int8) if _HAS_VNNI else (np.int16, np.int16)
GROUP = 4 if _HAS_VNNI else 2
"""How many neighbouring numbers fill a 32-bit lane, which multiplies and adds them at once."""

_LANES = 16
_INT = ir.IntType(32)
_VECTOR = ir.VectorType(_INT, _LANES)


def _pick(builder: Any, vector: Any, lanes: list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.VectorType(_INT, len(lanes))(lanes))


def _add_products(builder: Any, sums: Any, row: Any, columns: Any) -> Any:
    if _HAS_VNNI:
        signature = ir.FunctionType(_VECTOR, [_VECTOR] * 3)
        name = "llvm.x86.avx512.vpdpbusd.512"
        instruction = cgutils.get_or_insert_function(builder.module, signature, name)
        return builder.call(instruction, [sums, row, columns])
    # Products of 16-bit numbers added in pairs: a pattern for which LLVM knows the instruction.
    shorts, wide = ir.VectorType(ir.IntType(16), 2 * _LANES), ir.VectorType(_INT, 2 * _LANES)
    products = builder.mul(
        *(builder.sext(builder.bitcast(v, shorts), wide) for v in (row, columns))
    )
    pairs = [_pick(builder, products, list(range(first, wide.count, 2))) for first in (0, 1)]
    return builder.add(sums, builder.add(*pairs))


def _emit_tile(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
    def address(argument: int, element: Any) -> Any:
        array = context.make_array(signature.args[argument])(context, builder, arguments[argument])
        return builder.bitcast(array.data, element.as_pointer())

    def at(start: Any, index: Any, stride: int, offset: int = 0) -> Any:
        return builder.gep(start, [builder.add(builder.mul(index, _INT(stride)), _INT(offset))])

    steps, vectors = DEPTH // GROUP, TILE_COLUMNS // _LANES
    rows, tile = address(0, _INT), builder.trunc(arguments[3], _INT)
    columns, out = at(address(1, _VECTOR), tile, steps * vectors), address(2, _VECTOR)
    # Narrower registers hold the sums of only one vector of columns at a time.
    for block in [range(vectors)] if _HAS_VNNI else [[v] for v in range(vectors)]:
        slots = [(row, v) for row in range(TILE_ROWS) for v in block]
        sums = {slot: cgutils.alloca_once_value(builder, _VECTOR(None)) for slot in slots}
        with cgutils.for_range(builder, _INT(steps)) as loop:
            for (row, v), total in sums.items():
                group = builder.load(at(rows, loop.index, 1, row * steps), align=1)
                spread = _pick(
                    builder, builder.insert_element(_VECTOR(None), group, _INT(0)), [0] * _LANES
                )
                loaded = builder.load(at(columns, loop.index, vectors, v), align=1)
                builder.store(_add_products(builder, builder.load(total), spread, loaded), total)
        for (row, v), total in sums.items():
            place = at(out, tile, TILE_ROWS * vectors, row * vectors + v)
            builder.store(builder.load(total), place, align=1)


def _multiply_tile(typing: Any, rows: Any, columns: Any, out: Any, tile: Any) -> Any:
    """Set `out[tile]` to the product of `rows` and `columns[tile]`. Bounds are not checked.

    All three are C-contiguous: `rows` is ROW_TYPE (4, 128), `columns` is COLUMN_TYPE
    (tiles, 128 / GROUP, 32, GROUP), and `out` is int32 (tiles, 4, 32).
    """
    return types.void(rows, columns, out, types.int64), _emit_tile


multiply_tile: Any = intrinsic(_multiply_tile)
