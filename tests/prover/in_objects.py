"""The text of a crossing as sympy objects, built so that sympy simplifies none of it."""

import ast
from itertools import count

import sympy
from sympy import stats

from porism import language, matrices
from porism.probability import SampleMean

d, k, p, r = sympy.symbols("d k p r")
_serials = count()


def in_objects(text):
    with sympy.evaluate(False):
        return _built(ast.parse(text, mode="eval").body)


def _built(node):
    match node:
        case ast.Constant(value):
            return sympy.sympify(value)
        case ast.Name(name):
            return _NAMES[name]
        case ast.Tuple(parts) | ast.List(parts):
            return tuple(map(_built, parts))
        case ast.Attribute(matrix, "T"):
            return sympy.Transpose(_built(matrix))
        case ast.UnaryOp(ast.USub(), x):
            return _times(-1, _built(x))
        case ast.BinOp(left, sign, right):
            return _SIGNS[type(sign)](_built(left), _built(right))
    return _built(node.func)(*map(_built, node.args))


def _either(for_numbers, for_matrices):
    def build(*parts):
        has_matrix = any(isinstance(part, sympy.MatrixExpr) for part in parts)
        return (for_matrices if has_matrix else for_numbers)(*parts)

    return build


def _named(body, x, argument):
    return language.Definition(f"f{next(_serials)}", x, body)(argument)


def _recur(step, first, steps):
    def following(before):
        return step.xreplace({r: before})

    return language.Definition(f"f{next(_serials)}", k, first=first, step=following)(steps)


_plus, _times = _either(sympy.Add, sympy.MatAdd), _either(sympy.Mul, sympy.MatMul)
_power = _either(sympy.Pow, sympy.MatPow)
_SIGNS = {
    ast.Add: _plus,
    ast.Sub: lambda a, b: _plus(a, _times(-1, b)),
    ast.Mult: _times,
    ast.Div: lambda a, b: _times(a, _power(b, -1)),
    ast.Pow: _power,
}
_NAMES = {
    **vars(sympy),
    **{name: getattr(module, name) for module in (language, matrices) for name in module.__all__},
    **{name: getattr(stats, name) for name in ("Expectation", "Variance", "Probability")},
    **{name: sympy.Symbol(name) for name in "dijknprtxyz"},
    **{name: sympy.MatrixSymbol(name, d, d if name.isupper() else 1) for name in "ABuv"},
    **{"trace": sympy.Trace, "det": sympy.Determinant, "Le": _either(sympy.Le, matrices.loewner)},
    **{"Lt": _either(sympy.Lt, lambda a, b: sympy.Q.positive_definite(_SIGNS[ast.Sub](b, a)))},
    **{"Named": _named, "Recur": _recur, "SampleMean": SampleMean},
    **{"a": sympy.Function("a"), "w": language.Family("w", size=3)},
    **{"R": stats.Rademacher("R"), "C": stats.Bernoulli("C", p), "W": stats.Binomial("W", 2, p)},
    "Y": stats.rv.RandomSymbol(sympy.Symbol("Y")),
}
