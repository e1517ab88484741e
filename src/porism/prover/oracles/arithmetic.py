"""What the evaluator asks of a kind of number. `ev` is the evaluator, in the scope at hand.

An arithmetic may hold many points at once. It then gives a bound variable's values in batches, each
with a mask of the points at which they count. With one point, a batch is one value and True.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from typing import Any, Literal, Protocol

from porism.prover.terms.core import Term

# What an arithmetic that rounds may forgive: nothing, its tolerance, or a strict sign as well.
Leeway = Literal["none", "tolerance", "lenient"]
Batches = Iterable[tuple[Any, Any]]


class Arithmetic(Protocol):
    recalls: bool  # Its values are small enough to keep from one index of a sum to the next.

    # Numbers. They add and multiply by themselves.
    def constant(self, value: Fraction | int) -> Any: ...
    def rounded(self, ev: Any, term: Term, value: Any) -> Any: ...
    def real(self, term: Term, value: Any) -> Any: ...
    def floor(self, value: Any) -> Any: ...
    def whole(self, value: Any) -> int | None: ...
    def is_nonzero(self, value: Any) -> Any: ...

    def has(self, ev: Any, term: Term) -> bool:
        """Whether the operation is a primitive, which `applied` computes inside its domain."""

    def applied(self, ev: Any, term: Term) -> Any: ...

    def otherwise(self, ev: Any, term: Term, /) -> Any:
        """Its own way to a value or a truth for which the evaluator has no rule."""

    def strict(self, found: Any, *values: Any) -> Any:
        """What was found, but with no value where one of these has none."""

    # Truths. `~` negates one.
    def compared(self, ev: Any, relation: Term, leeway: Leeway) -> Any: ...
    def is_integer(self, value: Any) -> Any: ...
    def exists(self, ev: Any, term: Term) -> Any: ...
    def all_of(self, truths: Batches) -> Any: ...
    def is_certain(self, truth: Any) -> bool: ...
    def doubted(self, truth: Any) -> Any: ...  # It is unknown where it was undefined.
    def failed(self, cause: Exception) -> Any: ...

    def chosen(self, term: Term, truth: Any, *branches: Callable[[], Any]) -> Any:
        """The first branch where it is true, and a second, if there is one, where it is false."""

    # The integers from a first to a last, or from 0 on, and the body's values at them, joined by op
    def indices(self, ev: Any, first: Any, last: Any, binder: Term | None) -> Batches: ...
    def numbered(self, ev: Any, count: int, width: int, binder: Term) -> Batches: ...
    def folded(self, op: str, start: Any, body: Term, scopes: Batches) -> Any: ...

    # Looking up by a number, which may differ from point to point
    def nth(self, ev: Any, stages: Iterator[Any], n: Any) -> Any: ...
    def picked(self, rows: Sequence[tuple[Any, ...]], place: Any, /) -> tuple[Any, ...]: ...
    def remembered(self, ev: Any, family: Any) -> Any: ...

    def family(self, rows: Sequence[Any], arity: int) -> Any:
        """With these rows from index 1 on, and 0 beyond them."""

    def indicators(self, sets: Sequence[Sequence[int]], n: int) -> Callable[[Any], Any]:
        """For a place among these subsets of 1, ..., n: the family that is 1 on it, and else 0."""
