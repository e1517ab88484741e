"""What docs/statements.md says a statement means, written again on mpmath and Python's own parser.

It imports nothing of Porism. A formula is True, False, or None where it is undefined. Numbers that
agree in 50 of their 120 digits count as equal, and what this cannot judge raises `Unknown`.

Two forms stand for definitions. `Named(body, x, value)` uses one with the parameter x, and
`Recur(step, first, n)` takes n steps, with r for the value before and k for its index.
"""

import ast
import operator
from functools import cache, reduce
from itertools import combinations, product
from math import comb, prod

import mpmath
import numpy as np

mp = mpmath.mp.clone()
mp.dps = 120
TIE, STEP, MAX_SIZE, MAX_TERMS = mp.mpf(10) ** -50, mp.mpf(10) ** -30, 10**15, 40
SAMPLES = [mp.mpf(n) / 2 for n in (-41, -40, *range(-5, 9), 40, 41)]


class Undefined(Exception):
    pass


class Unknown(Exception):
    pass


def truth(text, point):
    """The point has a number, array or function for each name, and the laws of C, R, W and Y."""
    return _Scope(point, is_complex=any(name in text for name in ("z", "I*"))).truth(_tree(text))


def value(text, point):
    return _Scope(point, is_complex=True).value(_tree(text))


@cache
def _tree(text):
    return ast.parse(text, mode="eval").body


def _require(condition, error=Undefined):
    if not condition:
        raise error


def _tidy(x):
    if isinstance(x, np.ndarray):
        return np.vectorize(_tidy, otypes=[object])(x)
    if isinstance(x, mp.mpc):
        re, im = _tidy(x.real), _tidy(x.imag)
        return mp.mpc(re, im) if im else re
    x = x if isinstance(x, mp.mpf) else mp.mpf(x)
    _require(abs(rough := float(x)) < MAX_SIZE, Unknown)
    if rough == round(rough, 0) or abs(rough) < 1 / MAX_SIZE:
        _require(abs(x - round(rough)) < TIE or abs(rough) >= 1, Unknown)
        return mp.mpf(round(rough)) if abs(x - round(rough)) < TIE else x
    return x


def _real(x, error=Unknown):
    _require(not mp.im(x), error)
    return x


def _whole(x, least):
    """A size that is free is at least 1 by a hypothesis, which the point does not know of."""
    _require(mp.isint(x) and x >= least, Unknown if least else Undefined)
    _require(x <= MAX_TERMS, Unknown)
    return int(x)


def _integers(first, last):
    _require(_real(last) - _real(first) <= MAX_TERMS, Unknown)
    return [mp.mpf(k) for k in range(int(mp.ceil(first)), int(mp.floor(last)) + 1)]


def _negated(found):
    return found if found is None else not found


def _any(parts):
    """Kleene's logic. Each part is a function, so that a true one can outweigh an unknown one."""
    seen = set()
    for part in parts:
        try:
            seen.add(part())
        except Unknown:
            seen.add(Unknown)
        if True in seen:
            return True
    _require(Unknown not in seen, Unknown)
    return None if None in seen else False


def _all(parts):
    return _negated(_any(lambda part=part: _negated(part()) for part in parts))


def _unknown():
    raise Unknown


def _array(m):
    return np.array(m.tolist(), dtype=object)


def _det(m):
    minors = (np.delete(m[1:], j, axis=1) for j in range(len(m)))
    parts = (_det(minor) * m[0, j] * (-1) ** j for j, minor in enumerate(minors))
    return _tidy(sum(parts)) if len(m) else 1


def _inverse(m):
    _require(_det(m))
    return _array(mp.matrix(m.tolist()) ** -1)


def _spectrum(m):
    return [_tidy(x) for x in mp.eigsy(mp.matrix(m.tolist()), eigvals_only=True)]


def _times(a, b):
    return a @ b if np.ndim(a) and np.ndim(b) else np.multiply(a, b)


def _over(a, b):
    _require(not np.ndim(b), Unknown)
    _require(b)
    return _times(a, 1 / b)


def _relation(name, left, right):
    gap = _tidy(right - left)
    if name in ("Eq", "Ne"):
        return bool(np.any(gap != 0)) == (name == "Ne")
    if np.ndim(gap):
        if _relation("Ne", gap, gap.T):
            return False
        gap = min(_spectrum(gap))
    else:
        _real(left, Undefined), _real(right, Undefined)
    return gap > 0 if name == "Lt" else gap >= 0


_FUNCTIONS = {
    "Abs": abs,
    "Max": lambda *xs: max(map(_real, xs)),
    "Min": lambda *xs: min(map(_real, xs)),
    "floor": lambda x: mp.floor(_real(x)),
    "ceiling": lambda x: mp.ceil(_real(x)),
    "Mod": lambda x, m: x - m * mp.floor(_real(_tidy(_over(x, m)))),
    "sign": mp.sign,
    "exp": mp.exp,
    "re": mp.re,
    "im": mp.im,
    "conjugate": mp.conj,
    "Matrix": np.array,
    "Block": np.block,
    "Identity": lambda n: np.eye(_whole(n, 1), dtype=int).astype(object),
    "ones": lambda n, m: np.ones((_whole(n, 1), _whole(m, 1)), dtype=int).astype(object),
    "diag": lambda v: np.diag(v[:, 0]),
    "kron": np.kron,
    "hadamard": np.multiply,
    "inverse": _inverse,
    "det": _det,
    "trace": np.trace,
    "inner": lambda a, b: np.sum(a * b),
    "frobenius": lambda m: mp.sqrt(np.sum(m * m)),
    "norm": lambda m: mp.sqrt(max(_spectrum(m.T @ m))),
}
_SQUARE = ("inverse", "hadamard", "Identity", "diag", "Gradient")
_SIGNS = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: _times, ast.Div: _over}


class _Scope:
    def __init__(self, point, is_complex):
        self.point, self.is_complex = point, is_complex

    def at(self, **values):
        return _Scope(self.point | values, self.is_complex)

    def given(self, letter, x):
        return self.at(**{letter.id: x})

    def named(self, x, argument):
        """An argument is evaluated only where the body reads it."""
        return self.given(x, (self, argument))

    def truth(self, node):
        try:
            return self._truth(node.func.id, node.args)
        except Undefined:
            return None

    def _truth(self, name, args):
        match name, args:
            case "And" | "Or", parts:
                return (_all if name == "And" else _any)(lambda p=p: self.truth(p) for p in parts)
            case "Not", [inner]:
                return _negated(self.truth(inner))
            case "Implies", [given, found]:
                return _any([lambda: _negated(self.truth(given)), lambda: self.truth(found)])
            case "Named", [body, x, argument]:
                return self.named(x, argument).truth(body)
            case "Contains", [x, ast.Name(domain)]:
                x, least = self.value(x), {"Naturals": 1, "Naturals0": 0}.get(domain, -mp.inf)
                return not mp.im(x) and (domain == "Reals" or (mp.isint(x) and x >= least))
            case "ForAll" | "Exists", [body, ast.Tuple([x, *over])]:
                members, is_all = self.members(over)
                is_all |= isinstance(over[0], ast.Call) and _only_compares(body, x)
                parts = [lambda k=k: self.given(x, k).truth(body) for k in members]
                return (_all if name == "ForAll" else _any)(parts + [_unknown] * (not is_all))
        return _relation(name, *map(self.value, args))

    def members(self, over):
        """Some members of a set, and whether they are all."""
        if len(over) == 2:
            return _integers(*map(self.value, over)), True
        if isinstance(over[0], ast.Name):
            return [x for x in SAMPLES if over[0].id == "Reals" or mp.isint(x)], False
        ends = [_real(self.value(end)) for end in over[0].args]
        if over[0].func.id == "FiniteSet":
            return ends, True
        low, high = ends
        if (width := _tidy(high - low)) < 0:
            return [], True
        return [low, (low + high) / 2, high, *(x for x in SAMPLES if low < x < high)], not width

    def decided(self, condition):
        _require((found := self.truth(condition)) is not None)
        return found

    def value(self, node):
        found = self._value(node)
        return found if isinstance(node, ast.Name | ast.Constant) else _tidy(found)

    def _value(self, node):
        match node:
            case ast.Constant(number):
                return mp.mpf(number)
            case ast.Name("I"):
                return mp.j
            case ast.Name(name):
                x = self.point[name]
                return x[0].value(x[1]) if isinstance(x, tuple) else x
            case ast.UnaryOp(ast.USub(), x):
                return -self.value(x)
            case ast.Attribute(m, "T"):
                return self.value(m).T
            case ast.BinOp(base, ast.Pow(), exponent):
                return self.power(self.value(base), self.value(exponent))
            case ast.BinOp(left, sign, right):
                return _SIGNS[type(sign)](self.value(left), self.value(right))
            case ast.Call(ast.Name("Matrix" | "Block" as name), [ast.List(rows)]):
                return _FUNCTIONS[name]([list(map(self.value, row.elts)) for row in rows])
            case ast.Call(ast.Name(name), args) if name in _FUNCTIONS or name in self.point:
                return (_FUNCTIONS | self.point)[name](*map(self.value, args))
        return self._special(node.func.id, node.args)

    def _not_negative(self, x):
        """Whether a relation is one between complex numbers is not worked out here."""
        _require(mp.im(x) or x >= 0, Unknown if self.is_complex else Undefined)

    def power(self, base, exponent):
        if np.ndim(base):
            _require(mp.isint(exponent) or not mp.isint(2 * exponent), Unknown)  # a root
            count = _whole(abs(exponent), 0)
            factors = [base if exponent >= 0 else _inverse(base)] * count
            return reduce(_times, factors, _FUNCTIONS["Identity"](len(base)))
        _require(abs(exponent) <= MAX_TERMS, Unknown)
        if not base:
            _require(_real(exponent) >= 0)
            return mp.mpf(not exponent)
        if not mp.isint(exponent):
            self._not_negative(base)
        return base**exponent

    def _special(self, name, args):
        match name, args:
            case "sqrt", [x]:
                return self.power(self.value(x), mp.mpf(0.5))
            case "log", [x]:
                _require(x := self.value(x))
                self._not_negative(x)
                return mp.log(x)
            case "Indicator", [condition]:
                return mp.mpf(self.decided(condition))
            case "Piecewise", rows:
                for x, condition in (row.elts for row in rows):
                    if isinstance(condition, ast.Constant) or self.decided(condition):
                        return self.value(x)
                raise Undefined
            case "Named", [body, x, argument]:
                return self.named(x, argument).value(body)
            case "Recur", [step, first, count]:
                steps = _integers(0, self.value(count) - 1)
                return reduce(lambda r, k: self.at(r=r, k=k).value(step), steps, self.value(first))
            case "Mean" | "Chance", [body, ast.Tuple([w, law])]:
                draws = ((mass, self.given(w, draw)) for mass, draw in self.outcomes(law))
                return _average(draws, body, is_event=name == "Chance")
            case "Expectation" | "Probability", [body]:
                return self.expectation(body, is_event=name == "Probability")
            case "SampleMean", [body, _]:  # It stands alone in an expectation.
                return self.value(body)
            case "Variance", [body]:
                square = ast.BinOp(body, ast.Pow(), ast.Constant(2))
                return self.expectation(square) - self.expectation(body) ** 2
            case "Derivative", [body, x]:
                return self.slope(body, x, 1)
            case "Gradient", [body, x]:
                shape = self.value(x).shape
                axes = np.eye(prod(shape), dtype=int).reshape(-1, *shape)
                return np.array([self.slope(body, x, axis) for axis in axes]).reshape(shape)
            case "Limit", [body, t, place]:  # of a polynomial
                return self.given(t, self.value(place)).value(body)
            case "Integral", [body, ast.Tuple([t, low, high])]:  # of a cubic
                low, high = (_real(self.value(end)) for end in (low, high))
                _require(_tidy(high - low), Unknown)
                a, b, c = (self.given(t, x).value(body) for x in (low, (low + high) / 2, high))
                return (high - low) * (a + 4 * b + c) / 6
        return self.over_range(name, args[0], *args[1].elts)

    def over_range(self, name, body, i, *ends):
        scopes = [self.given(i, k) for k in _integers(*map(self.value, ends))]
        parts = [at.decided(body) if name == "Count" else at.value(body) for at in scopes]
        if name in ("MaxOver", "MinOver"):
            _require(parts)
            return _FUNCTIONS[name[:3]](*parts)
        if not parts and {*"ABuv"} & _matrices_in(body):
            return 0 * self.point["A"]
        return prod(parts) if name == "Product" else sum(parts)

    def slope(self, body, x, direction):
        """From two central differences. Any doubt, as at a kink, is left open."""
        middle, start = self.value(body), self.value(x)
        try:
            moved = (start + direction * h * STEP for h in (-2, -1, 1, 2))
            a, b, c, d = (self.given(x, place).value(body) for place in moved)
        except Undefined:
            raise Unknown from None
        _require(abs(b + c - 2 * middle) < TIE and abs(d - a - 2 * (c - b)) < TIE, Unknown)
        return (c - b) / (2 * STEP)

    def outcomes(self, law):
        name, args = law.func.id, law.args
        if name == "Bernoulli":
            _require(0 <= (p := _real(self.value(args[0]))) <= 1)
            return [(1 - p, mp.mpf(0)), (p, mp.mpf(1))]
        if name == "Subsets":
            n, k = (_whole(self.value(size), 0) for size in args)
            _require(k <= n)
            _require(comb(n, k) <= MAX_TERMS, Unknown)
            chosen = combinations(range(1, n + 1), k)
            return [(mp.mpf(1) / comb(n, k), lambda i, c=c: mp.mpf(i in c)) for c in chosen]
        each, n = self.outcomes(args[0]), _whole(self.value(args[1]), 0)
        _require(n <= 5, Unknown)
        return [
            (prod(m for m, _ in draws), lambda i, d=draws: dict(enumerate(d, 1)).get(i, (0, 0))[1])
            for draws in product(each, repeat=n)
        ]

    def expectation(self, body, is_event=False):
        names = sorted(_names_in(body) & {*"CRWY"})
        draws = (
            (
                prod(m for m, _ in draw),
                self.at(**dict(zip(names, (x for _, x in draw), strict=True))),
            )
            for draw in product(*(self.point[f"law of {name}"] for name in names))
        )
        try:
            return _average(draws, body, is_event)
        except Undefined:  # A hypothesis may rule out this law.
            raise Unknown if "Y" in names else Undefined from None


def _only_compares(body, x):
    """Then the two ends of an interval speak for all of it."""
    sides = [side for side in body.args if x.id in _names_in(side)]
    return body.func.id in ("Le", "Lt") and [type(side) for side in sides] == [ast.Name]


def _names_in(node):
    return {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}


def _average(draws, body, is_event):
    read = _Scope.decided if is_event else _Scope.value
    return sum(mass * read(scope, body) for mass, scope in draws if _tidy(mass))


def _matrices_in(node):
    """The names outside every operation that makes a number."""
    if isinstance(node, ast.Call) and node.func.id in _SQUARE:
        return {"A"}
    if isinstance(node, ast.Call):
        return _matrices_in(node.args[0]) if node.func.id in ("Sum", "Named") else set()
    inside = (_matrices_in(part) for part in ast.iter_child_nodes(node))
    return {node.id} if isinstance(node, ast.Name) else set().union(*inside)
