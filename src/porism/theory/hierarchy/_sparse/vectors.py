"""A vector of 32 floats for numba, which LLVM maps to whatever SIMD registers the CPU has.

numba's own vectoriser pays for alias checks and a remainder loop on every row and keeps no sum in
registers from one row to the next. With rows this short, that is most of the running time.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir  # type: ignore[import-untyped]
from numba.core import cgutils, types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from porism.theory._compiled import compiled

LANES = 32
CACHE_LINE = 64

Vector = Any
_Function = TypeVar("_Function", bound=Callable[..., Any])

_FLOATS = ir.VectorType(ir.FloatType(), LANES)
_ZEROS = ir.Constant(_FLOATS, None)


def kernel(function: _Function) -> _Function:
    """Compile an entry point. Kernels allocate nothing, so reference counting is switched off."""
    return compiled(_nrt=False, error_model="numpy")(function)


def inlined(function: _Function) -> _Function:
    """Compile a part of a kernel."""
    options: dict[str, Any] = {"forceinline": True, "_nrt": False, "error_model": "numpy"}
    options |= {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return cast(_Function, numba.njit(**options)(function))


class _VectorType(types.Type):
    pass


_vector = _VectorType("porism.float32x32")


@register_model(_VectorType)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _FLOATS)  # type: ignore[no-untyped-call]


def _define_operator(instruction: str, *operators: Any) -> None:
    def typer(left: Any, right: Any) -> Any:
        return _vector if left == right == _vector else None

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return getattr(builder, instruction)(*args, flags=["contract"])  # allow fused multiply-add

    for function in operators:
        type_callable(function)(lambda context: typer)
        lower_builtin(function, _vector, _vector)(emit)


_define_operator("fadd", operator.add, operator.iadd)
_define_operator("fsub", operator.sub, operator.isub)
_define_operator("fmul", operator.mul, operator.imul)


def _primitive(definition: Callable[..., Any]) -> Callable[..., Any]:
    return cast(Callable[..., Any], intrinsic(definition))


def _address(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    """The address of `array[index]`, for a C-contiguous array whose last axis is one vector."""
    array_type, index_type = signature.args[:2]
    array = context.make_array(array_type)(context, builder, args[0])
    extents = cgutils.unpack_tuple(builder, array.shape)
    offset = context.get_constant(types.intp, 0)
    for axis, index in enumerate(cgutils.unpack_tuple(builder, args[1])):
        index = context.cast(builder, index, index_type[axis], types.intp)
        offset = builder.add(builder.mul(offset, extents[axis]), index)
    return builder.gep(builder.bitcast(array.data, _FLOATS.as_pointer()), [offset])


@_primitive
def load(typing: Any, array: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, signature, args), align=4)

    return _vector(array, index), emit


@_primitive
def store(typing: Any, array: Any, index: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[2], _address(context, builder, signature, args), align=4)

    return types.void(array, index, _vector), emit


@_primitive
def prefetch(typing: Any, array: Any, index: Any) -> Any:
    """Ask for a vector that will be loaded soon."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        pointer, int32 = ir.IntType(8).as_pointer(), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [pointer, int32, int32, int32])
        fetch = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        start = builder.bitcast(_address(context, builder, signature, args), pointer)
        read_data_into_l1 = [int32(0), int32(3), int32(1)]
        for offset in range(0, 4 * LANES, CACHE_LINE):
            builder.call(fetch, [builder.gep(start, [int32(offset)]), *read_data_into_l1])

    return types.void(array, index), emit


@_primitive
def splat(typing: Any, scalar: Any) -> Any:
    """The scalar in every lane."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        first = builder.insert_element(_ZEROS, args[0], ir.IntType(32)(0))
        lane_zero = ir.Constant(ir.VectorType(ir.IntType(32), LANES), None)
        return builder.shuffle_vector(first, first, lane_zero)

    return _vector(types.float32), emit


@_primitive
def gate(typing: Any, value: Any, z: Any) -> Any:
    """`value` where z > 0, and zero elsewhere. A NaN in z passes, so divergence stays visible."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.select(builder.fcmp_unordered(">", args[1], _ZEROS), args[0], _ZEROS)

    return _vector(_vector, _vector), emit


@_primitive
def dot(typing: Any, left: Any, right: Any) -> Any:
    """The inner product, summed eight lanes at a time so that every product fuses with a sum."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        sums = None
        for start in range(0, LANES, 8):
            lanes = ir.Constant(ir.VectorType(ir.IntType(32), 8), list(range(start, start + 8)))
            factors = (builder.shuffle_vector(vector, vector, lanes) for vector in args)
            products = builder.fmul(*factors, flags=["contract"])
            sums = products if sums is None else builder.fadd(products, sums, flags=["contract"])
        kind = ir.FunctionType(ir.FloatType(), [ir.FloatType(), products.type])
        reduce = cgutils.get_or_insert_function(
            builder.module, kind, "llvm.vector.reduce.fadd.v8f32"
        )
        return builder.call(reduce, [ir.FloatType()(-0.0), sums], fastmath=["reassoc"])

    return types.float32(_vector, _vector), emit


@_primitive
def nonzero_lanes(typing: Any, value: Any) -> Any:
    """An integer with a bit set for each lane that is not zero."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        bits = builder.bitcast(builder.fcmp_unordered("!=", args[0], _ZEROS), ir.IntType(LANES))
        return builder.zext(bits, ir.IntType(64))

    return types.int64(_vector), emit


@_primitive
def first_lane(typing: Any, lanes: Any) -> Any:
    """The lowest set bit of a nonzero result of `nonzero_lanes`."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.cttz(args[0], ir.IntType(1)(1))

    return types.int64(types.int64), emit
