"""A tile of a byte matrix product, held in vector registers: a numba intrinsic.

BLAS has no 8-bit product, and numba's loops cannot keep a tile of sums in registers. Processors
with VNNI multiply and add 64 pairs of bytes in one instruction; elsewhere the same sums are written
as portable vector code. Both are exact.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

TILE_ROWS = 4
TILE_COLUMNS = 32
GROUP = 4
"""How many neighbouring bytes one lane multiplies and adds at a time."""
DEPTH = 128

_LANES = 16
_INT = ir.IntType(32)
_VECTOR = ir.VectorType(_INT, _LANES)


def _pick(builder: Any, vector: Any, lanes: list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.VectorType(_INT, len(lanes))(lanes))


def _add_with_vnni(builder: Any, sums: Any, unsigned: Any, signed: Any) -> Any:
    signature = ir.FunctionType(_VECTOR, [_VECTOR] * 3)
    name = "llvm.x86.avx512.vpdpbusd.512"
    instruction = cgutils.get_or_insert_function(builder.module, signature, name)
    return builder.call(instruction, [sums, unsigned, signed])


def _add_portably(builder: Any, sums: Any, unsigned: Any, signed: Any) -> Any:
    """Even bytes, then odd ones, as 16-bit products added in pairs: a pattern that LLVM knows."""
    shorts, wide = ir.VectorType(ir.IntType(16), 2 * _LANES), ir.VectorType(_INT, 2 * _LANES)
    byte = shorts([8] * shorts.count)
    unsigned, signed = builder.bitcast(unsigned, shorts), builder.bitcast(signed, shorts)
    even_bytes = builder.shl(unsigned, byte), builder.shl(signed, byte)
    for left, right in even_bytes, (unsigned, signed):
        products = builder.mul(
            builder.sext(builder.lshr(left, byte), wide),
            builder.sext(builder.ashr(right, byte), wide),
        )
        pairs = [_pick(builder, products, list(range(first, wide.count, 2))) for first in (0, 1)]
        sums = builder.add(sums, builder.add(*pairs))
    return sums


def _emit_tile(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
    has_vnni = "+avx512vnni" in context.codegen().magic_tuple()[2]
    add_products = _add_with_vnni if has_vnni else _add_portably

    def address(argument: int, element: Any) -> Any:
        array = context.make_array(signature.args[argument])(context, builder, arguments[argument])
        return builder.bitcast(array.data, element.as_pointer())

    def at(start: Any, offset: int) -> Any:
        return builder.gep(start, [_INT(offset)])

    rows, columns, out = address(0, _INT), address(1, _VECTOR), address(2, _VECTOR)
    steps, vectors = DEPTH // GROUP, TILE_COLUMNS // _LANES
    tile = builder.trunc(arguments[3], _INT)
    columns = builder.gep(columns, [builder.mul(tile, _INT(steps * vectors))])
    out = builder.gep(out, [builder.mul(tile, _INT(TILE_ROWS * vectors))])
    sums = [_VECTOR(None)] * (TILE_ROWS * vectors)
    for step in range(steps):
        signed = [builder.load(at(columns, step * vectors + v), align=1) for v in range(vectors)]
        for row in range(TILE_ROWS):
            group = builder.load(at(rows, row * steps + step), align=1)
            unsigned = _pick(
                builder, builder.insert_element(_VECTOR(None), group, _INT(0)), [0] * _LANES
            )
            for v in range(vectors):
                slot = row * vectors + v
                sums[slot] = add_products(builder, sums[slot], unsigned, signed[v])
    for slot, total in enumerate(sums):
        builder.store(total, at(out, slot), align=1)


def _multiply_tile(typing: Any, rows: Any, columns: Any, out: Any, tile: Any) -> Any:
    """Set `out[tile]` to the product of `rows` and `columns[tile]`. Bounds are not checked.

    All three are C-contiguous: `rows` is uint8 (4, 128), `columns` is int8 (tiles, 128 / 4, 32, 4),
    and `out` is int32 (tiles, 4, 32).
    """
    return types.void(rows, columns, out, types.int64), _emit_tile


multiply_tile: Any = intrinsic(_multiply_tile)
