"""Put a claim's formula into its prose, so that it reads as what is checked."""

import re

import sympy

from porism.prover.syntax.typesetting import typeset_object

FORMULA_MACRO = r"\formula"

_MACRO = re.compile(r"\\formula(?![A-Za-z])")
_DOLLARS = re.compile(r"(?<!\\)\$\$?")
_SPACE = r"(?:\s|~|\\[,;: ])*"
_RELATION = r"[=<>]|\\(?:[lgn]eq?|approx|sim|equiv|propto|to|in|preceq|succeq|q?quad)(?![A-Za-z])"
# What may stand beside a sum without taking one of its terms for itself.
_LOOSE_BEFORE = re.compile(rf"(?:[$(\[{{+&]|(?<!\\)[,;]|\\\\|{_RELATION}){_SPACE}$")
_LOOSE_AFTER = re.compile(rf"{_SPACE}(?:[$)\]}}+\-&,;.]|\\\\|\\right|\\text|\\end|{_RELATION})")


def mentions_formula(prose: str) -> bool:
    return _MACRO.search(prose) is not None


def with_formula(prose: str, formula: sympy.Basic) -> str:
    """With the formula a + b, `2\\formula` becomes 2(a + b)."""
    try:
        latex = typeset_object(formula)
    except (TypeError, ValueError):  # a tuple, or anything else that only sympy can print
        latex = sympy.latex(formula)

    def written(macro: re.Match[str]) -> str:
        before, after = prose[: macro.start()], prose[macro.end() :]
        if len(_DOLLARS.findall(before)) % 2 == 0:
            return f"${latex}$"
        stands_free = _LOOSE_BEFORE.search(before) and _LOOSE_AFTER.match(after)
        return str(latex) if stands_free else rf"\left({latex}\right)"

    return _MACRO.sub(written, prose)
