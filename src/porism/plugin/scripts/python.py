"""Core terms as Python expressions, over the helpers in the text files beside this one."""

import builtins
import keyword
import re
from collections.abc import Collection, Iterable, Sequence

from porism.prover.terms.core import (
    FALSE,
    MINUS_ONE,
    RELATIONS,
    TRUE,
    ZERO,
    Sort,
    Term,
    arity,
    operands,
    split_coefficient,
    variable,
)
from porism.prover.terms.definedness import is_finite, is_total
from porism.prover.terms.definitions import Notion
from porism.prover.terms.logic import implies
from porism.prover.terms.shapes import grid, shape
from porism.prover.terms.traversal import entry, fresh, substitute, unknowns

_RELATIONS = {"lt": "<", "le": "<=", "eq": "=", "ne": "!=", "meq": "=", "mle": "⪯", "mlt": "≺"}
_TOTALS = {"sum": "sum", "product": "math.prod", "maxover": "largest"}
_CALLS = {
    **{op: op for op in ("abs", "max", "floor", "gamma", "binomial", "inverse", "norm", "root")},
    **{op: op for op in ("bernoulli", "subsets", "iid")},
    **{op: f"sympy.{op}" for op in ("exp", "sin", "cos", "atan", "erf", "zeros", "ones")},
    **{op: f"sympy.{op}" for op in ("fibonacci", "totient", "trace", "det", "besseli", "besselj")},
    "pow": "power",
    "prime": "sympy.isprime",
    "identity": "sympy.eye",
    "above": "sympy.Matrix.vstack",
    "beside": "sympy.Matrix.hstack",
    "kron": "sympy.kronecker_product",
    "hadamard": "sympy.Matrix.multiply_elementwise",
}
_TEMPLATES = {
    **{op: f"real(sympy.{op}, %s)" for op in ("log", "asin", "zeta", "loggamma")},
    "lambertw": "real(sympy.LambertW, %s)",
    "pi": "sympy.pi",
    "undefined": "undefined('a case that is not covered')",
    "not": "(not %s)",
    "transpose": "%s.T",
    "frobenius": "%s.norm()",
    "diag": "sympy.diag(*%s)",
    "entry": "%s[%s, %s]",
    "mpow": "(%s)**%s",
    "below": "%s.lower_triangular(-1).norm()**2",
}


class Writer:
    """Raises NotImplementedError for what no finite computation settles."""

    def __init__(self, taken: Collection[str]) -> None:
        self.definitions: dict[Term, str] = {}  # each after those that it uses
        self._names: dict[Term, str] = {}
        self._taken = {*taken, *keyword.kwlist, *dir(builtins)}

    def name(self, x: Term) -> str:
        """An identifier of its own, whatever the author called it."""
        key = x if x.op == "definition" else variable(x.name)
        if key not in self._names:
            name = re.sub(r"\W", "_", x.name.lstrip("\\"), flags=re.ASCII)
            name = name if name[:1].isalpha() else f"x{name}"
            while name in self._taken:
                name += "_"
            self._taken.add(name)
            self._names[key] = name
        return self._names[key]

    def __call__(self, term: Term, where: Sequence[Term] = ()) -> str:
        """`where` are the variables of the quantifiers around a formula."""
        if term.sort is Sort.TRUTH and term.op not in ("use", "not", "prime"):
            return self._formula(term, where)
        match term.op, term.args:
            case "num", _:
                p, q = term.value.as_integer_ratio()
                return f"Q({p}, {q})" if q > 1 else str(p) if p >= 0 else f"({p})"
            case _ if term.operator.is_variable:
                return self.name(term)
            case "add" | "madd", (first, *rest):
                signed = (
                    f" - {self(-t)}" if split_coefficient(t)[0] < 0 else f" + {self(t)}"
                    for t in rest
                )
                return f"({self(first)}{''.join(signed)})"
            case "mul" | "mmul" | "scale", factors:
                return self._product(operands("mul", term) if term.op == "mul" else factors)
            case "pow", (base, exponent) if exponent is MINUS_ONE:
                return f"over(1, {self._bare(base)})"
            case "pow", (base, exponent) if exponent.is_whole and exponent.value > 0:
                return f"({self(base)}**{exponent})"
            case "ite", (condition, then, otherwise):
                return f"({self(then)} if {self(condition)} else {self(otherwise)})"
            case "apply", indices:
                return f"{self.name(term)}({self._listed(indices)})"
            case "at" | "iterate", (indexed, *indices):
                return f"{self(indexed)}({self._listed(indices)})"
            case "use", (definition, *arguments):
                return f"{self._defined(definition)}({self._listed(arguments)})"
            case "explicit", _:
                return f"sympy.Matrix([{', '.join(f'[{self._listed(r)}]' for r in grid(term))}])"
            case "algebraic", numbers:
                polynomial = f"sympy.Poly([{self._listed(numbers[::-1])}], sympy.Dummy())"
                return f"{polynomial}.sqf_part().real_roots()[{term.value}]"
            case _ if term.bound:
                return self._binder(term)
            case op, parts if op in _CALLS:
                return f"{_CALLS[op]}({self._listed(parts)})"
            case op, parts if op in _TEMPLATES:
                return _TEMPLATES[op] % tuple(map(self, parts))
        raise NotImplementedError(term.op)

    def _listed(self, terms: Iterable[Term]) -> str:
        return ", ".join(map(self._bare, terms))

    def _bare(self, term: Term) -> str:
        """Without the brackets that it has as an operand."""
        text = self(term)
        is_bracketed = term.op in ("add", "madd", "mmul", "scale", "mul", "pow", "num", "ite")
        return text[1:-1] if is_bracketed and text.startswith("(") else text

    def _product(self, factors: Sequence[Term]) -> str:
        below = [f.args[0] for f in factors if f.op == "pow" and f.args[1] is MINUS_ONE]
        above = [f for f in factors if not (f.op == "pow" and f.args[1] is MINUS_ONE)]
        top, bottom = (" * ".join(map(self, side)) or "1" for side in (above, below))
        return f"over({top}, {bottom})" if below else f"({top})"

    def _formula(self, formula: Term, where: Sequence[Term]) -> str:
        def alternative(part: Term, where: Sequence[Term]) -> str:
            """One that is undefined is not true, and leaves the question to the others."""
            text = self(part, where)
            return text if is_total(part) else f"holds(lambda: {text})"

        match formula.op, formula.args:
            case _ if formula in (TRUE, FALSE):
                return str(formula is TRUE)
            case "and", parts:
                return f"({' and '.join(self(part, where) for part in parts)})"
            case "or", (*others, last):
                texts = [*(alternative(part, where) for part in others), self(last, where)]
                return f"({' or '.join(texts)})"
            case "implies", (premise, conclusion):
                return self(implies(premise, conclusion), where)
            case "forall", (body, x, domain):
                each = f"for {self.name(x)} in {self._members(domain)}"
                return f"all({self(body, [*where, x])} {each})"
            case "exists", (body, x, domain):
                each = f"for {self.name(x)} in {self._members(domain)}"
                return f"any({alternative(body, where)} {each})"
            case "integer", (x,):
                return f"compare({self._bare(x)}, '=', floor({self._bare(x)}))"
            case "eq", (Term(op="add", args=(x, zero)) as left, right) if (
                left is right and zero is ZERO
            ):
                return f"({self(x)} is not None)"
            case "defined", (x,):
                return f"holds(lambda: {self(x)} is not None)"
            case op, (left, right) if op in _RELATIONS:
                named = "".join(f", {x}={x}" for x in dict.fromkeys(map(self.name, where)))
                compare = "compare" if op in RELATIONS else "compare_matrices"
                sides = f"{self._bare(left)}, {_RELATIONS[op]!r}, {self._bare(right)}"
                return f"{compare}({sides}{named})"
        raise NotImplementedError(formula.op)

    def _members(self, domain: Term) -> str:
        if domain.op == "finite":
            return f"[{self._listed(domain.args)}]"
        if domain.op != "range" or "oo" in domain.ops:
            raise NotImplementedError("an infinite set")
        return f"span({self._listed(domain.args[: 2 if domain.args[2].value == 1 else 3])})"

    def _binder(self, term: Term) -> str:
        body, x, *rest = term.args
        match term.op:
            case "sum" | "product" | "maxover" | "msum" if is_finite(term):
                each = f"{self._bare(body)} for {self.name(x)} in span({self._listed(rest)})"
                if term.op == "msum":
                    return f"sum(({each}), sympy.zeros({self._listed(shape(term))}))"
                return f"{_TOTALS[term.op]}({each})"
            case "mean":
                return f"mean(lambda {self.name(x)}: {self._bare(body)}, {self(rest[0])})"
            case "recur":
                step = f"lambda {self._listed((rest[0], x))}: {self._bare(body)}"
                return f"recursion({step}, {self._listed(rest[1:])})"
            case "table":
                indices, inner = list[Term](), term
                for _ in range(arity(term)):
                    hint = inner.args[1] if inner.op == "table" else "i"
                    indices.append(fresh(hint, term, *indices))
                    inner = inner.args[0] if inner.op == "table" else inner
                return f"(lambda {self._listed(indices)}: {self._bare(entry(term, *indices))})"
            case "sum" | "product" | "integral" | "limit" if _is_sympy(term):
                names = {y: variable(self.name(y)) for y in unknowns(term)}
                values = ", ".join(f"{y.name}={y.name}" for y in names.values())
                text = str(substitute(term, names))
                return f"real(sympy.simplify, sympy.S({text!r}, dict({values})).doit())"
        raise NotImplementedError(term.op)

    def _defined(self, definition: Term) -> str:
        if definition not in self.definitions:
            notion = Notion.of(definition)
            body, head = self._bare(notion.body), self.name(definition)
            source = f"def {head}({self._listed(notion.parameters)}):\n    return {body}"
            self.definitions[definition] = source
        return self.name(definition)


def _is_sympy(term: Term) -> bool:
    """Whether its text means the same to sympy."""
    is_plain = term.ops.isdisjoint({"ite", "apply", "use", "at", "undefined", "algebraic"})
    return is_plain and bool(re.fullmatch(r"[\w\s(),*/+-]*('[-+]+'\))?", str(term)))
