"""Hypotheses that do not say what their author means, each with what to write instead."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import Any

import sympy
from sympy.core.function import AppliedUndef
from sympy.matrices.expressions.matexpr import MatrixElement

from porism.prover import typeset
from porism.prover.syntax.objects import Binder, Entry, Family

_RELATION = re.compile(r"[<>=≤≥≠]|\b(?:in|Eq|Ne|Le|Lt|Ge|Gt|Contains|ForAll|Exists)\b")
_CONNECTIVE = re.compile(r"\b(?:and|or|not|in)\b")
# A long word beside another is prose, although "x is positive" could be read as a product.
_WORDS = re.compile(r"[^\W\d]{2,}\s+\w|\w\s+[^\W\d]{2,}(?![\w(])")


def reads_as_formula(text: object) -> bool:
    if not isinstance(text, str) or "$" in text or not _RELATION.search(text):
        return False
    if _WORDS.search(_CONNECTIVE.sub(",", text)):
        return False
    try:
        typeset(None, assume=[text])
    except (TypeError, ValueError):
        return False
    return True


def require_no_formula_in_a_string(hypothesis: object) -> None:
    if reads_as_formula(hypothesis):
        raise ValueError(
            f"the hypothesis {hypothesis!r} is a string, so it is prose and nothing would test it. "
            f"Write it with symbols and no quotes: given=[{_in_python(str(hypothesis))}]"
        )


def require_no_stray_index(
    conclusion: Any, hypotheses: Sequence[Any], declared: Collection[Any]
) -> None:
    """p(i) ≥ 0 speaks of one i, and so of none of the terms of a sum over i."""
    if not isinstance(conclusion, sympy.Basic):
        return
    ranges = dict(_ranges(conclusion))
    summed = {
        (family, place): ranges[x] for family, place, x in _indices(conclusion) if x in ranges
    }
    for hypothesis in hypotheses:
        free = hypothesis.free_symbols
        for family, place, x in _indices(hypothesis):
            if x not in free:
                continue
            is_loose = x not in {*declared, *conclusion.free_symbols} and all(
                _is_only_an_index(x, part) for part in hypotheses
            )
            shown = family.shown[place] if isinstance(family, Family) else None
            usual = summed.get((family, place), shown if isinstance(shown, sympy.Tuple) else None)
            limits = ranges.get(x, usual if is_loose else None)
            if limits is not None:
                raise ValueError(
                    f"the hypothesis {hypothesis} speaks of one {x} only, and the conclusion of "
                    f"them all. If it is meant for each {x}, write ForAll({hypothesis}, "
                    f"{sympy.Tuple(x, *limits)}), with ForAll from porism.language; if for one, "
                    "give that one a letter of its own and a domain"
                )


def _ranges(node: sympy.Basic) -> Iterator[tuple[sympy.Symbol, tuple[Any, ...]]]:
    """The variables that a sum, product, maximum or quantifier in it binds, with their limits."""
    binders = node.atoms(Binder, sympy.Sum, sympy.Product)
    ranges = {(x, tuple(limits)) for binder in binders for x, *limits in binder.limits if limits}
    return iter(sorted(ranges, key=str))


def _entries(node: sympy.Basic) -> list[Any]:
    return sorted(node.atoms(AppliedUndef, Entry, sympy.Indexed, MatrixElement), key=str)


def _indices(node: sympy.Basic) -> Iterator[tuple[Any, int, sympy.Symbol]]:
    """Each family, function or matrix, with a place among its indices and a symbol there."""
    for entry in _entries(node):
        is_call = isinstance(entry, AppliedUndef)
        family, *indices = (entry.func, *entry.args) if is_call else entry.args
        for place, index in enumerate(indices):
            symbols = (x for x in index.free_symbols if isinstance(x, sympy.Symbol))
            yield from ((family, place, x) for x in sorted(symbols, key=str))


def _is_only_an_index(x: sympy.Symbol, hypothesis: sympy.Basic) -> bool:
    """A hypothesis that gives its index a range, as in 1 ≤ j ≤ n and p(j) > 0, means one entry."""
    with sympy.evaluate(False):
        masked = hypothesis.xreplace({entry: sympy.Dummy() for entry in _entries(hypothesis)})
    return x not in masked.free_symbols


def _in_python(text: str) -> str:
    if len(parts := re.split(r"\s+and\s+", text)) > 1:
        return ", ".join(map(_in_python, parts))
    for typed, python in {"^": "**", "≤": "<=", "≥": ">="}.items():
        text = text.replace(typed, python)
    if match := re.fullmatch(r"([^<>=!≠]+?)\s*(==?|!=|≠)\s*([^<>=!≠]+)", text):
        return f"sympy.{'Eq' if match[2][0] == '=' else 'Ne'}({match[1]}, {match[3]})"
    if match := re.fullmatch(r"([^<>]+[<>]=?\s*)([^<>]+?)(\s*[<>][^<>]+)", text):
        return f"{match[1]}{match[2]}, {match[2]}{match[3]}"
    if match := re.fullmatch(r"(\w+)\s+in\s+(.+)", text):
        return f"sympy.Contains({match[1]}, sympy.{match[2]})"
    return text
