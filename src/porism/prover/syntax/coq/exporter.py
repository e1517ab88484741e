"""Terms as Coq propositions, over the operators of `formal/library/Prelude.v`.

A proposition that this writes implies the statement, definedness included. Arithmetic is in R.
An index that is not plainly a natural number must be shown to be one.
"""

from collections.abc import Sequence
from functools import reduce

from porism.prover.syntax.coq import pieces as coq
from porism.prover.syntax.coq.pieces import POWER, PRODUCT, RELATION, SUM, Piece, applied, infix
from porism.prover.syntax.coq.types import (
    LARGEST_NAT,
    NAT,
    REAL,
    Defined,
    Scope,
    Type,
    apart,
    are_nats,
    binders_of,
    index_type,
    indices_for,
    is_span,
    type_of,
    used_as_indices,
)
from porism.prover.terms.core import (
    HALF,
    INFINITY,
    TRUE,
    Sort,
    Term,
    arity,
    mul,
    number,
    operands,
    split_coefficient,
)
from porism.prover.terms.definitions import Notion
from porism.prover.terms.logic import COMPLEXES, NATURALS, NATURALS0, REALS, le
from porism.prover.terms.meanings import membership
from porism.prover.terms.traversal import entry, subterms

_FUNCTIONS = {"exp": "exp", "log": "ln", "abs": "Rabs", "floor": "Floor", "pi": "PI"}
_FUNCTIONS |= {"sin": "sin", "cos": "cos", "atan": "atan"}
_RANGES = {"sum": "Sum", "product": "Product", "maxover": "MaxOver", "minover": "MinOver"}
_RANGES |= {"count": "Count"}
_SIGNS = {"lt": "<", "le": "<=", "eq": "=", "ne": "<>"}


class Exporter:
    def __init__(self) -> None:
        self.names = coq.Names()
        self.definitions: list[tuple[str, str, str]] = []  # name, binders and body
        self._defined: dict[Term, Defined] = {}

    # Propositions

    def truth(self, formula: Term, scope: Scope) -> Piece:
        match formula.op, formula.args:
            case "and" | "or", parts:
                pieces = [self.truth(part, scope) for part in parts]
                total = [piece for piece in pieces if not piece.needs]
                if formula.op == "or":
                    total = list(map(coq.negation, total))
                # The other parts matter only if those that are always defined leave it open.
                whole = (coq.conjunction if formula.op == "and" else coq.disjunction)(*pieces)
                return whole.bare.needing(coq.arrow(coq.conjunction(*total), whole.condition))
            case "implies", parts:
                premise, conclusion = (self.truth(part, scope) for part in parts)
                whole = coq.arrow(premise, conclusion).bare
                return whole.needing(*premise.needs, coq.arrow(premise.bare, conclusion.condition))
            case "not", (denied,):
                return coq.negation(self.truth(denied, scope))
            case "forall" | "exists", _:
                body, x, domain = apart(formula)
                inner, guard = self.bind(x, domain, scope)
                piece = self.truth(body, inner)
                each = coq.conjunction(guard.condition, coq.arrow(guard.bare, piece.condition))
                whole = self.quantified(formula.op, x, guard, piece, inner).bare
                return whole.needing(coq.for_all(binders_of(self.names, [x], inner), each))
            case op, (left, right) if op in _SIGNS:
                if (left.free or right.free) and are_nats(scope, left, right):
                    sides = self._nat(left, scope), self._nat(right, scope)
                    return coq.between_nats(sides[0], _SIGNS[op], sides[1])
                return infix(self.real(left, scope), _SIGNS[op], self.real(right, scope), RELATION)
            case "integer", (x,):
                is_plain = x.op == "var" and scope[x] == NAT
                return coq.TRUTH if is_plain else applied("Integer", self.real(x, scope))
            case "member", (x, domain):
                return self.member(x, domain, scope)
        return self._named(formula, scope)

    def member(self, x: Term, domain: Term, scope: Scope) -> Piece:
        if domain.op == "families" and x.op == "family":
            inner, indices = indices_for(x, scope[x], scope, domain)
            each = self.member(entry(x, *indices), domain.args[0], inner)
            binders = binders_of(self.names, indices, inner)
            return coq.for_all(binders, each).bare.needing(coq.for_all(binders, each.condition))
        if (
            domain.sort is not Sort.SET
            or COMPLEXES in subterms(domain)
            or x.sort is not Sort.NUMBER
        ):
            raise ValueError(f"{x} in {domain} is beyond the export, which knows real numbers only")
        is_plain = x.op in ("var", "apply") and not self.real(x, scope).needs
        if is_plain and domain is REALS:
            return coq.TRUTH
        if is_plain and are_nats(scope, x) and domain in (NATURALS, NATURALS0):
            return self.truth(le(1, x) if domain is NATURALS else TRUE, scope)
        if are_nats(scope, x) and is_span(domain) and domain.args[1] is not INFINITY:
            low, high, _ = domain.args
            return coq.within(self.index(x, scope), *self._ends(low, high, scope))
        meaning = membership(x, domain)
        if meaning.op == "member":
            raise ValueError(f"the set {domain} is beyond the export")
        return self.truth(meaning, scope)

    def bind(self, x: Term, domain: Term, scope: Scope) -> tuple[Scope, Piece]:
        """The scope inside a quantifier, and what it asks of its variable."""
        inner = {**scope, x: type_of(x, [domain], scope)}
        return inner, self.member(x, domain, inner)

    def quantified(self, op: str, x: Term, guard: Piece, body: Piece, scope: Scope) -> Piece:
        binder = binders_of(self.names, [x], scope)
        if op == "forall":
            return coq.for_all(binder, coq.arrow(guard, body))
        return coq.there_is(binder, coq.conjunction(guard, body))

    # Numbers

    def real(self, term: Term, scope: Scope) -> Piece:
        if term.op in ("var", "apply", "mod") and are_nats(scope, term):
            return applied("INR", self.index(term, scope))
        match term.op, term.args:
            case "num", _:
                is_plain = term.is_whole and term.value >= 0
                return Piece(str(term.value).replace("/", " / "), coq.ATOM if is_plain else SUM)
            case "var" | "apply", _:
                return self._entry(term, scope)
            case "add", (first, *others):
                whole = self.real(first, scope)
                for part in others:
                    sign, size = _signed(part)
                    whole = infix(whole, sign, self.real(size, scope), SUM)
                return whole
            case "mul", (first, *others):
                return self._product(first, others, scope)
            case "pow", (base, exponent):
                return self._power(term, base, exponent, scope)
            case "ite", (condition, then, otherwise):
                test = self.truth(condition, scope)
                yes, no = self.real(then, scope), self.real(otherwise, scope)
                return applied("If", test, yes.bare, no.bare).needing(
                    coq.arrow(test.bare, yes.condition),
                    coq.arrow(coq.negation(test.bare), no.condition),
                )
            case "max" | "min", parts:
                pieces = (self.real(part, scope) for part in parts)
                return reduce(lambda a, b: applied(f"R{term.op}", a, b), pieces)
            case "indicator", (condition,):
                return applied("Indicator", self.truth(condition, scope))
            case "kroneckerdelta", parts if are_nats(scope, *parts):
                return applied("KroneckerDelta", *(self.index(part, scope) for part in parts))
            case "binomial", parts:
                return applied("Binomial", *(self.index(part, scope) for part in parts))
            case "factorial", (n,):
                return applied("INR", applied("fact", self.index(n, scope)))
            case op, parts if op in _FUNCTIONS and len(parts) < 2:
                piece = applied(_FUNCTIONS[op], *(self.real(part, scope) for part in parts))
                return self._where_defined(piece, term, scope)
            case op, _ if op in _RANGES:
                body, i, low, high = apart(term)
                return self._over_range(op, body, i, self._ends(low, high, scope), scope)
            case "mean" | "chance", (body, draw, law):
                return self._average(body, draw, law, scope)
            case "at", (indexed, *indices):
                kind = self._type(indexed, scope)
                return self._at(self.value(indexed, kind, scope), indices, kind, scope)
        return self._named(term, scope)

    def index(self, term: Term, scope: Scope, *, or_below: bool = False) -> Piece:
        """The number as a nat. With `or_below`, a negative integer may be taken as 0."""
        if term.is_number and not are_nats(scope, term):
            raise ValueError(f"an index or size is a whole number from 0 to {LARGEST_NAT}: {term}")
        signed = [_signed(part) for part in operands("add", term)]
        added, taken = ([size for sign, size in signed if sign == wanted] for wanted in "+-")
        if not (added and are_nats(scope, *added, *taken)):
            value = self.real(term, scope)
            whole = applied("Index", value).needing(applied("Natural", value))
            return whole._replace(is_narrowed=True)
        if not taken:
            return coq.in_nat(self._nat(term, scope))
        more, less = (self._nat(Term("add", parts), scope) for parts in (added, taken))
        whole = coq.in_nat(infix(more, "-", less, SUM))
        if or_below:
            return whole
        return whole._replace(is_narrowed=True).needing(coq.between_nats(less, "<=", more))

    def _nat(self, term: Term, scope: Scope) -> Piece:
        """A term that `are_nats` accepts, to be read in nat's scope."""
        if term.op in ("num", "var", "apply"):
            return Piece(str(term.value)) if term.is_number else self._entry(term, scope)
        sign, level = {"add": ("+", SUM), "mul": ("*", PRODUCT), "pow": ("^", POWER)}.get(
            term.op, ("mod", PRODUCT)
        )
        pieces = [self._nat(part, scope) for part in term.args]
        whole = reduce(lambda a, b: infix(a, sign, b, level), pieces)
        if term.op == "mod":
            return whole.needing(coq.between_nats(pieces[1], "<>", Piece("0")))
        return whole

    def _product(self, first: Term, others: Sequence[Term], scope: Scope) -> Piece:
        factors = sorted([first, *others], key=_is_reciprocal)
        if factors[0] is number(-1) and others:
            rest = self._product(factors[1], factors[2:], scope)
            return coq.built(f"- {rest.at(POWER)}", SUM, rest)
        whole = self.real(factors[0], scope)
        for factor in factors[1:]:
            if _is_reciprocal(factor):
                whole = infix(whole, "/", self.real(factor.args[0], scope), PRODUCT)
                whole = self._where_defined(whole, factor, scope)
            else:
                whole = infix(whole, "*", self.real(factor, scope), PRODUCT)
        return whole

    def _power(self, term: Term, base: Term, exponent: Term, scope: Scope) -> Piece:
        x = self.real(base, scope)
        if are_nats(scope, exponent):
            n = self.index(exponent, scope)
            return infix(x, "^", Piece(str(exponent.value)) if exponent.is_number else n, POWER)
        if exponent is HALF:
            piece = applied("sqrt", x)
        elif exponent.is_number and exponent.value < 0:
            below = x if exponent is number(-1) else self.real(base**-exponent, scope)
            piece = infix(Piece("1"), "/", below, PRODUCT)
        else:
            piece = applied("Power", x, self.real(exponent, scope))
        return self._where_defined(piece, term, scope)

    def _where_defined(self, piece: Piece, term: Term, scope: Scope) -> Piece:
        assert term.operator.needs is not None
        return piece.needing(self.truth(term.operator.needs(*term.args), scope))

    def _ends(self, low: Term, high: Term, scope: Scope) -> tuple[Piece, Piece]:
        skips_zero = low.is_number and low.value >= 1
        return self.index(low, scope), self.index(high, scope, or_below=skips_zero)

    def _over_range(
        self, op: str, body: Term, i: Term, ends: tuple[Piece, Piece], scope: Scope
    ) -> Piece:
        inner, name = {**scope, i: NAT}, self.names.of(i, i.name)
        each = self.value(body, REAL, inner)
        whole = applied(_RANGES[op], *map(coq.unmarked, ends), coq.function(name, each))
        if op in ("maxover", "minover"):
            whole = whole.needing(coq.between_nats(ends[0], "<=", ends[1]))
        guard = coq.within(Piece(name), *ends).bare
        return whole.needing(coq.for_all(f"({name} : nat)", coq.arrow(guard, each.condition)))

    # Families, laws and definitions

    def value(self, term: Term, kind: Type, scope: Scope) -> Piece:
        """A term of any sort. A family needs to be defined at all of its indices."""
        if term.sort in (Sort.TRUTH, Sort.LAW):
            return (self.truth if term.sort is Sort.TRUTH else self._law)(term, scope)
        if len(kind) == 1:
            return (self.index if kind == NAT else self.real)(term, scope)
        if term.op != "table" and self._type(term, scope) == kind:
            is_variable = term.op == "family"
            return (
                Piece(self.names.of(term, term.name)) if is_variable else self._named(term, scope)
            )
        inner, indices = indices_for(term, kind, scope)
        each, binders = (
            self.value(entry(term, *indices), kind[-1:], inner),
            binders_of(self.names, indices, inner),
        )
        return coq.function(binders, each).needing(coq.for_all(binders, each.condition))

    def _entry(self, term: Term, scope: Scope) -> Piece:
        x = term if term.op == "var" else term.family
        return self._at(Piece(self.names.of(x, x.name)), term.args, scope[x], scope)

    def _at(self, head: Piece, indices: Sequence[Term], kind: Type, scope: Scope) -> Piece:
        places = [self.value(i, (of,), scope) for i, of in zip(indices, kind[:-1], strict=True)]
        whole = applied(head.at(coq.CALL), *places)
        return coq.built(whole.text, whole.level, head, whole)

    def _average(self, body: Term, draw: Term, law: Term, scope: Scope) -> Piece:
        inner, name = {**scope, draw: NAT * arity(law) + REAL}, self.names.of(draw, draw.name)
        mean, each = self._law(law, scope), self.value(body, REAL, inner)
        if body.sort is Sort.TRUTH:
            whole = applied("Chance", mean, coq.function(name, each))
        else:
            whole = applied(mean.at(coq.CALL), coq.function(name, each))
            whole = coq.built(whole.text, whole.level, mean, whole)
        surely = applied("Surely", mean, coq.function(name, each.condition))
        return whole.needing(surely) if each.needs else whole

    def _law(self, law: Term, scope: Scope) -> Piece:
        match law.op, law.args:
            case "bernoulli", (p,):
                return self._where_defined(applied("Bernoulli", self.real(p, scope)), law, scope)
            case "subsets", sizes:
                n, k = (self.index(size, scope) for size in sizes)
                return applied("Subsets", n, k).needing(coq.between_nats(k, "<=", n))
            case "iid", (each, n):
                zero = f"(fun {'(_ : nat) ' * arity(each)}=> 0)" if arity(each) else "0"
                return applied("Iid", Piece(zero), self._law(each, scope), self.index(n, scope))
        return self._named(law, scope)

    def _named(self, term: Term, scope: Scope) -> Piece:
        """A use of a definition, a recursion or an abbreviation."""
        if term.op == "use":
            known = self._define(term.args[0])
            pairs = zip(term.args[1:], known.parameters, strict=True)
            arguments = [self.value(argument, kind, scope) for argument, kind in pairs]
            whole = applied(known.name, *arguments)
            whole = whole._replace(is_narrowed=whole.is_narrowed or known.is_narrowed)
            return whole.needing(applied(known.condition, *arguments)) if known.condition else whole
        if term.op == "recur":
            return self._recursion(term, scope)
        if term.operator.means and (meaning := term.operator.means(*term.args)) is not term:
            return self.value(meaning, REAL, scope)
        raise ValueError(f"{repr(term)[:80]} is beyond the export")

    def _recursion(self, term: Term, scope: Scope) -> Piece:
        step, previous, k, first, n = term.args
        kind = self._type(term, scope)
        inner = {**scope, previous: kind, k: NAT}
        binders, following = (
            binders_of(self.names, [k, previous], inner),
            self.value(step, kind, inner),
        )
        parts = self.value(first, kind, scope), coq.function(binders, following)
        steps, done = self.index(n, scope), self.names.of(("steps", k), k.name)
        whole = applied("Recursion", *parts, steps)
        if not following.needs:
            return whole
        before = applied("Recursion", *parts, Piece(done))
        each = applied(coq.function(binders, following.condition).at(coq.ATOM), Piece(done), before)
        taken = coq.between_nats(Piece(done), "<", steps)
        return whole.needing(coq.for_all(f"({done} : nat)", coq.arrow(taken, each)))

    def _type(self, term: Term, scope: Scope) -> Type:
        match term.op, term.args:
            case "family", _:
                return scope[term]
            case "table", (body, i, shown):
                inner = {**scope, i: index_type(shown)}
                return inner[i] + self._type(body, inner)
            case "use", (definition, *_):
                return self._define(definition).gives
            case "recur", (_, _, _, first, _):
                return self._type(first, scope)[:-1] + REAL
        return REAL

    def _define(self, definition: Term) -> Defined:
        if definition in self._defined:
            return self._defined[definition]
        notion = Notion.of(definition)
        declared = zip(notion.parameters, notion.domains, strict=True)
        scope = {x: type_of(x, [domain], {}) for x, domain in declared}
        for x in used_as_indices(notion.body, scope, lambda d: self._define(d).parameters):
            scope[x] = scope[x][:-1] + NAT
        gives = self._type(notion.body, scope)[:-1] + REAL
        body, binders = (
            self.value(notion.body, gives, scope),
            binders_of(self.names, list(scope), scope),
        )
        name, condition = self.names.of(definition, notion.name), None
        self.definitions.append((name, binders, body.text))
        if body.needs:
            condition = self.names.of(("defined", definition), f"{name}_defined")
            self.definitions.append((condition, binders, body.condition.text))
        known = Defined(name, tuple(scope.values()), gives, condition, body.is_narrowed)
        return self._defined.setdefault(definition, known)


def _is_reciprocal(factor: Term) -> bool:
    return factor.op == "pow" and factor.args[1] is number(-1)


def _signed(term: Term) -> tuple[str, Term]:
    coefficient, rest = split_coefficient(term)
    return ("-", mul(-coefficient, rest)) if coefficient < 0 else ("+", term)
