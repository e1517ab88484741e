"""Which names of a problem are one variable, and which may not be the variable that they seem."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress

from porism.prover.syntax.signs import GREEK, GREEK_NAMES, plain
from porism.prover.syntax.spelling import NAME
from porism.prover.terms.core import Term, exp, variable
from porism.prover.terms.traversal import subterms, transform, unknowns

# Cyrillic and Greek letters that look like Latin ones.
_LATIN = str.maketrans("АВЕКМНОРСТХаеорсухΑΒΕΖΗΙΚΜΝΟΡΤΥΧο", "ABEKMHOPCTXaeopcyxABEZHIKMNOPTYXo")
_VARIANTS = {"ϵ": "ε", "ϕ": "φ", "ϑ": "θ", "ϱ": "ρ"}
_FUNCTIONS = ("exp", "log", "ln", "sqrt", "sin", "cos", "tan")


def _letter(name: str) -> str:
    """The same for λ and lambda, for the micro sign and μ, and for x1 and x_1."""
    return re.sub(r"_(?=\d)|^var(?=epsilon|phi|theta)", "", look(name))


def look(text: str) -> str:
    """The same for two names, or two pieces of LaTeX, that a reader could not tell apart."""
    folded = (c if ord(c) > 0xFFFF else unicodedata.normalize("NFKC", c) for c in text)
    spelt = "".join(GREEK.get(c, c) for c in "".join(folded).translate(_LATIN))
    return re.sub(r"[\\{} ]", "", spelt)


def spellings_in(text: str) -> set[str]:
    """The names that the text may refer to, as it does to lambda with λ and to x_1 with x₁."""
    with suppress(ValueError):
        text = plain(text)
    names = set(re.findall(NAME, text))
    letters = set(map(_letter, names))
    greek = {x for x, name in GREEK.items() if name in letters}
    return names | letters | greek | {re.sub(r"(\d+)$", r"_\1", name) for name in letters}


def aliases(typed: Iterable[str], declared: Collection[str]) -> dict[str, str]:
    """One spelling for each letter: the declared one, or else the first that was typed."""
    names = [name for name in dict.fromkeys(typed) if name not in declared]
    spellings: dict[str, list[str]] = {}
    for name in (*sorted(declared), *names):
        spellings.setdefault(_letter(name), []).append(name)
    for name in names:
        alike = spellings[_letter(name)]
        forms = {other.startswith("var") for other in alike if other.isascii()}
        is_doubled = any({*pair} <= {*"".join(alike)} for pair in _VARIANTS.items())
        if is_doubled or len(forms) > 1 or sum(other in declared for other in alike) > 1:
            raise ValueError(
                f"are {' and '.join(alike)} one variable? Spell them alike, or give each a domain"
            )
    return {name: spellings[_letter(name)][0] for name in names}


def with_eulers_number(parts: Sequence[Term], declared: Collection[str]) -> list[Term]:
    """An e of which nothing is said but e**x is Euler's number."""
    e, nodes = variable("e"), subterms(*parts, inside=True)
    is_raised = any(t.op == "pow" and t.args[0] is e and not t.args[1].is_number for t in nodes)
    if not is_raised or "e" in declared or any(e in node.bound for node in nodes):
        return list(parts)

    def rule(node: Term) -> Term:
        return exp(node.args[1]) if node.op == "pow" and node.args[0] is e else node

    read = [transform(part, rule) for part in parts]
    if e in unknowns(*read):
        raise ValueError(
            "is e Euler's number or a variable? Write E and exp(x), or give e a domain"
        )
    return read


def require_plain_names(parts: Sequence[Term], declared: Collection[str]) -> None:
    """xy beside x and y may be their product, and x_i in a sum over i may be an entry."""
    nodes = subterms(*parts, inside=True)
    names = {node.name for node in nodes if node.operator.is_variable} | {*declared}
    for x in unknowns(*parts):
        if x.op not in ("var", "family") or x.name in declared or x.name in GREEK_NAMES:
            continue
        for binder in (node for node in nodes if node.bound and x in node.args[0].free):
            index, (head, _, subscript) = binder.args[1].name, x.name.partition("_")
            if binder.op != "derivative" and index in (subscript, *_pair(subscript)):
                raise ValueError(
                    f"{x} does not vary with {index}; write entries as {head}({index})"
                )
        beside_pi = set(x.name) if "π" in x.name and len(x.name) == 2 else set()
        if factors := factors_of(x.name, (names | beside_pi) - {x.name}):
            raise ValueError(
                f"is {x} the product {'*'.join(factors)}? Write that, or give {x} a domain"
            )
        for function in _FUNCTIONS:
            if x.name.startswith(function) and (rest := x.name[len(function) :]) in names:
                raise ValueError(f"is {x} {function}({rest})? Write that, or give {x} a domain")


def _pair(subscript: str) -> str:
    """The two indices of a_ij."""
    return subscript if len(subscript) == 2 else ""


def factors_of(name: str, others: Collection[str]) -> list[str]:
    """Other names that spell this one, if there are such."""
    spelt: dict[int, list[str]] = {0: []}
    for start in range(len(name)):
        for other in sorted(others) if start in spelt else ():
            if name.startswith(other, start):
                spelt.setdefault(start + len(other), [*spelt[start], other])
    return spelt.get(len(name), [])
