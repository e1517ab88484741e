"""Pieces of Coq source: brackets, names, and the conditions under which a piece means its term."""

import re
import unicodedata
from collections.abc import Hashable
from typing import NamedTuple

# Coq's own levels: a piece needs brackets where only a lower level fits.
ATOM, CALL, POWER, PRODUCT, SUM, RELATION, AND, OR, ARROW, BINDER = (
    (0, 10, 30, 40, 50, 70, 80, 85, 99, 200)
)  # fmt: skip

_KEYWORDS = """
    _ as at by cofix else end exists exists2 fix for forall fun if IF in let match mod return then
    using where with Axiom CoFixpoint Definition Fixpoint Hypothesis Parameter Prop SProp Set
    Theorem Type Variable Inline"""
_IN_USE = """
    R nat O S True False INR PI Rabs Rmax Rmin sqrt exp ln sin cos atan fact If Indicator
    KroneckerDelta Floor Integer Index Natural Power Binomial Sum Product MaxOver MinOver Count
    Recursion Law Chance Surely Bernoulli Put Iid SumSubsets Subsets"""


class Piece(NamedTuple):
    """Coq's functions are total, so `text` means its term only where `needs` all hold.

    Unless it `is_narrowed`, it also agrees with the term wherever the term is defined. An index
    such as n − 1 narrows it: Porism's may be negative, and Coq's may not.
    """

    text: str
    level: int = ATOM
    needs: tuple["Piece", ...] = ()
    is_narrowed: bool = False

    def at(self, level: int) -> str:
        return self.text if self.level <= level else f"({self.text})"

    def needing(self, *needs: "Piece") -> "Piece":
        bare = (Piece(need.text, need.level) for need in needs if need != TRUTH)
        return self._replace(needs=tuple(dict.fromkeys((*self.needs, *bare))))

    @property
    def condition(self) -> "Piece":
        return conjunction(*self.needs)

    @property
    def bare(self) -> "Piece":
        return self._replace(needs=()) if self.needs else self


TRUTH = Piece("True")


def built(text: str, level: int, *parts: Piece) -> Piece:
    """A piece that needs all that its parts need."""
    needs = dict.fromkeys(need for part in parts for need in part.needs)
    return Piece(text, level, tuple(needs), any(part.is_narrowed for part in parts))


def applied(head: str, *arguments: Piece) -> Piece:
    text = " ".join([head, *(argument.at(ATOM) for argument in arguments)])
    return built(text, CALL if arguments else ATOM, *arguments)


def infix(left: Piece, sign: str, right: Piece, level: int) -> Piece:
    """Sums and products group to the left; anything else gets brackets on both sides."""
    first = left.at(level if level in (PRODUCT, SUM) else level - 1)
    return built(f"{first} {sign} {right.at(level - 1)}", level, left, right)


def in_nat(piece: Piece) -> Piece:
    is_plain = piece.level <= CALL and not piece.text.isdigit()
    return piece if is_plain else piece._replace(text=f"{piece.at(ATOM)}%nat", level=ATOM)


def unmarked(piece: Piece) -> Piece:
    """For a place that Coq reads in nat's scope anyway."""
    return piece._replace(text=piece.text.removesuffix("%nat")) if piece.level == ATOM else piece


def between_nats(left: Piece, sign: str, right: Piece) -> Piece:
    return in_nat(infix(unmarked(left), sign, unmarked(right), RELATION))


def within(i: Piece, low: Piece, high: Piece) -> Piece:
    text = " <= ".join(unmarked(part).at(SUM) for part in (low, i, high))
    return built(f"({text})%nat", ATOM, low, i, high)


def conjunction(*parts: Piece) -> Piece:
    return _joined(r" /\ ", AND, [part for part in parts if part != TRUTH], TRUTH)


def disjunction(*parts: Piece) -> Piece:
    return _joined(r" \/ ", OR, list(parts), Piece("False"))


def _joined(sign: str, level: int, parts: list[Piece], empty: Piece) -> Piece:
    if len(parts) < 2:
        return parts[0] if parts else empty
    return built(sign.join(part.at(level - 1) for part in parts), level, *parts)


def negation(part: Piece) -> Piece:
    return built(f"~ {part.at(CALL)}", RELATION + 5, part)


def arrow(premise: Piece, conclusion: Piece) -> Piece:
    if TRUTH in (premise, conclusion):
        return conclusion
    text = f"{premise.at(ARROW - 1)} -> {conclusion.text}"
    return built(text, max(ARROW, conclusion.level), premise, conclusion)


def for_all(binders: str, body: Piece) -> Piece:
    is_needless = body == TRUTH or not binders
    return body if is_needless else built(f"forall {binders}, {body.text}", BINDER, body)


def there_is(binders: str, body: Piece) -> Piece:
    return built(f"exists {binders}, {body.text}", BINDER, body) if binders else body


def function(binders: str, body: Piece) -> Piece:
    """It needs nothing: its caller knows at which arguments the body's needs apply."""
    return built(f"fun {binders} => {body.text}", BINDER, body.bare)


class Names:
    """A different identifier for each thing, whatever the author called it."""

    def __init__(self) -> None:
        self._given: dict[Hashable, str] = {}
        self._taken = {*_KEYWORDS.split(), *_IN_USE.split()}

    def of(self, thing: Hashable, name: str) -> str:
        if thing not in self._given:
            identifier = re.sub(r"[^A-Za-z0-9_']", _spelt, name)
            identifier = identifier if identifier[:1].isalpha() else f"x{identifier}"
            while identifier in self._taken:
                identifier += "'"
            self._given[thing] = identifier
            self._taken.add(identifier)
        return self._given[thing]


def _spelt(character: re.Match[str]) -> str:
    name = unicodedata.name(character[0], "")
    return name.split()[-1].lower() if re.fullmatch(r"GREEK [A-Z ]+", name) else "_"
