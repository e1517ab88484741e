"""Terms in LaTeX, node by node, so that what is printed is the very tree that is decided."""

import re
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import lru_cache

import sympy

from porism.prover.syntax import outlines
from porism.prover.terms import notation
from porism.prover.terms.core import (
    BINDERS,
    CONNECTIVES,
    FALSE,
    HALF,
    INFINITY,
    MINUS_INFINITY,
    MINUS_ONE,
    ONE,
    QUANTIFIERS,
    TRUE,
    UNDEFINED,
    ZERO,
    Sort,
    Term,
    call,
    operands,
    split_coefficient,
)
from porism.prover.terms.definitions import Notion
from porism.prover.terms.logic import REALS, span
from porism.prover.terms.shapes import cells

_BRACKETS = r"\left(%s\right)"
# sympy takes the end of a name for markup: Wnorm becomes ‖W‖, and local a calligraphic "lo".
_MISREAD = re.compile(r"\\left|\\[a-z]+\{[A-Za-z]{2,}\}")
_JOINS = {"and": r"\;\wedge\;", "or": r"\;\vee\;", "implies": r"\;\Rightarrow\;"}
_JOINS |= {"union": r"\cup", "intersection": r"\cap", "complement": r"\setminus"}
_SETS = {
    "Reals": r"\mathbb{R}",
    "Complexes": r"\mathbb{C}",
    "Integers": r"\mathbb{Z}",
    "Naturals": r"\{1, 2, \ldots\}",
    "Naturals0": r"\{0, 1, \ldots\}",
    "Even": r"2\mathbb{Z}",
    "Odd": r"2\mathbb{Z} + 1",
    "Primes": r"\{2, 3, 5, 7, 11, \ldots\}",
    "Nonzero": r"\mathbb{R} \setminus \{0\}",
}
_RUNS_ON = {"sum", "msum", "product", "maxover", "minover", "integral", "limit", "derivative"}
_WAVES = ("sin", "cos", "tan", "tanh", "cosh", "sinh")


def has_sizes(domain: Term) -> bool:
    return domain.op == "families" and all(shown.op == "range" for shown in domain.args[1:])


def confined(variables: Sequence[Term], domain: Term) -> str:
    names = _listed(variables)
    if domain.op == "interval" and domain.args == (ZERO, INFINITY):
        return names + (" > 0" if domain.name[0] == "(" else r" \geq 0")
    if domain.op == "range" and domain.args[0] is domain.args[2] is ONE:
        is_finite = domain.args[1] is not INFINITY
        return rf"{names} \in " + (f"[{tex(domain.args[1])}]" if is_finite else _SETS["Naturals"])
    if domain.op == "range" and domain.args[1:] == (INFINITY, ONE):
        return rf"\text{{integer }} {names} \geq {tex(domain.args[0])}"
    if domain.op == "families" and not has_sizes(domain):
        values, *shown = map(tex, domain.args)
        is_power = len(shown) > 1 and len(set(shown)) == 1
        source = f"{shown[0]}^{{{len(shown)}}}" if is_power else r" \times ".join(shown)
        return rf"{names} : {source} \to {values}"
    return rf"{names} \in {tex(domain)}"


@lru_cache(maxsize=20_000)
def tex(term: Term) -> str:
    op, args, template = term.op, term.args, term.operator.latex
    if term.operator.is_variable:
        return typeset_name(term.name)
    if term in (TRUE, FALSE):
        return rf"\text{{{term is TRUE}}}"
    if op in ("num", "mul") or _is_reciprocal(term):
        return _product(term)
    if op in _JOINS:
        return f" {_JOINS[op]} ".join(_joined(term, part) for part in args)
    if term.sort is Sort.SET and op != "use":
        return _set(term)
    if op in BINDERS and op != "recur":
        return _rate(*args) if op == "rate" else _binder(term)
    if op == "entry":  # sympy counts from 0, and a reader from 1.
        args = (args[0], *(place + 1 for place in args[1:]))
    if op == "tends" and args[1] is ZERO:
        template += "^{+}"
    if "%" in template:
        return notation.filled(template, args, _operand)
    match op, args:
        case "add" | "madd", parts:
            first, *rest = with_positive_lead(parts)
            later = (_brackets(part) if part.op == "add" else tex(part) for part in rest)
            signed = (f" - {text[1:]}" if text.startswith("-") else f" + {text}" for text in later)
            return tex(first) + "".join(signed)
        case "pow", (base, exponent) if exponent is HALF:
            return rf"\sqrt{{{tex(base)}}}"
        case "pow", (base, n) if base.op in _WAVES and n.is_whole:
            return f"{base.operator.latex}^{{{tex(n)}}}{_brackets(base.args[0])}"
        case "pow", (base, exponent):
            return f"{_tight(base)}^{{{tex(exponent)}}}"
        case "exp", (x,) if x.size < 12:
            return r"\mathrm{e}" + ("" if x is ONE else f"^{{{tex(x)}}}")
        case "factorial", (n,):
            return f"{_tight(n)}!"
        case "log", (x, base):
            return rf"\log_{{{tex(base)}}}{_brackets(x)}"
        case "ite", _:
            return _cases(term)
        case "at", (indexed, *indices) if _is_function(indexed):
            return rf"{tex(indexed)}\left({_listed(indices)}\right)"
        case "at", (indexed, *indices):
            name = tex(indexed)
            is_scripted = re.search(r"[_^]", name) and not name.endswith(r"\right)")
            is_spread = indexed.op == "use" and not outlines.is_one_symbol(name)
            name = _BRACKETS % name if is_scripted or is_spread else name
            return f"{name}_{{{','.join(map(tex, indices))}}}"
        case "use", (definition, *arguments):
            return _use(Notion.of(definition), arguments)
        case "probability", (indicator,):
            return rf"\mathbb{{P}}{_brackets(indicator.args[0])}"
        case "sample_mean", (quantity, count):
            return rf"\operatorname{{mean}}_{{{tex(count)}}}{_brackets(quantity)}"
        case "any", (indicator, count):
            events = rf"{tex(count)} \text{{ events like }} {tex(indicator.args[0])}"
            return rf"\mathbb{{P}}\left(\text{{one of }} {events}\right)"
        case "iid", (law, count):
            return rf"{_brackets(law) if law.op == 'iid' else tex(law)}^{{\otimes {tex(count)}}}"
        case "gaussian", (mean, deviation):
            is_root = deviation.op == "pow" and deviation.args[1] is HALF
            variance = deviation.args[0] if is_root else deviation**2
            return rf"\mathcal{{N}}\left({_listed([mean, variance])}\right)"
        case "discrete", _:
            outcomes = ", ".join("%s: %s" for _ in args[::2])
            return notation.filled(rf"\left\{{{outcomes}\right\}}", args, _operand)
        case "order", (f, g):
            return f"{tex(f)} = {typeset_name(term.name)}{_brackets(g)}"
        case "mmul" | "scale" | "scalar", _:
            return notation.filled(*notation.matrix_factors(term, " "), _operand)
        case "explicit" | "above" | "beside", _:
            rows = r" \\ ".join(" & ".join(map(tex, row)) for row in cells(term))
            return rf"\begin{{pmatrix}} {rows} \end{{pmatrix}}"
        case "zeros", _:
            return "0"
        case "grad", (Term(op="table", args=(body, x, _)), point):
            return _at(rf"\nabla_{{{tex(x)}}}\left[{tex(body)}\right]", x, point)
        case "grad", (f, point):
            return rf"\nabla {tex(f)}{_brackets(point)}"
    if not args:
        return template
    name = typeset_name(term.name) if op == "apply" else template or _word(op)
    return rf"{name}\left({_listed(args)}\right)"


def with_positive_lead(parts: Sequence[Term]) -> list[Term]:
    """The summands as in 1 − x, and not −x + 1."""
    at = next((at for at, part in enumerate(parts) if split_coefficient(part)[0] > 0), 0)
    return [parts[at], *parts[:at], *parts[at + 1 :]]


def _is_function(indexed: Term) -> bool:
    """Whether it is shown over real numbers, and so takes an argument and no subscript."""
    if indexed.op in ("use", "definition", "recur"):
        return _is_function(indexed.args[0])
    return indexed.op == "table" and (indexed.args[2] is REALS or indexed.args[2].op == "interval")


@lru_cache(maxsize=2000)
def typeset_name(name: str) -> str:
    stem = name.rstrip("'")
    text = str(sympy.latex(sympy.Symbol(stem))) + name[len(stem) :]
    if "\\" not in name and _MISREAD.search(text):
        return as_typed(name)
    return _BRACKETS % text if outlines.is_loose(text, is_relation=False) else text


def as_typed(name: str) -> str:
    """A character that may itself look like another is given by its code."""
    plain = re.sub(r"[^A-Za-z0-9_']", lambda found: f"[{ord(found[0]):x}]", name)
    return r"\mathtt{" + plain.replace("_", r"\_") + "}"


def _word(name: str) -> str:
    return r"\operatorname{" + name.replace("_", r"\_") + "}"


def _listed(parts: Iterable[Term]) -> str:
    return ", ".join(map(tex, parts))


def _brackets(term: Term) -> str:
    return _BRACKETS % tex(term)


def _joined(whole: Term, part: Term) -> str:
    is_compound = part.op in _JOINS and part.args and (whole.op, part.op) != ("implies", "and")
    return _brackets(part) if is_compound or part.op in QUANTIFIERS else tex(part)


def _tight(term: Term) -> str:
    """The term as the base of a power or a factorial."""
    text = tex(term)
    if term.operator.is_variable or term.op in ("at", "use"):
        # A template may spell a use as anything, so only a name or a call goes without brackets.
        return text if outlines.is_base(text) else _brackets(term)
    closed = ("pi", "abs", "binomial", "apply", "norm", "frobenius", "inner", "table", "iterate")
    is_closed = term.op in closed or (term.is_whole and term.value >= 0)
    return text if is_closed else _brackets(term)


def _operand(term: Term, place: str) -> str:
    """In a place of `notation.filled`."""
    if place == "b" and term.op == "use":
        return _tight(term)
    runs_on = place == "f" and (term.op == "zeros" or operands("mul", term)[-1].op in _RUNS_ON)
    return _brackets(term) if runs_on or term.op in notation.LOOSER[place] else tex(term)


def template_of(notion: Notion) -> str:
    is_letter = re.fullmatch(r"\\[A-Za-z]+(_.*)?|.(_.*)?", typeset_name(notion.name))
    return notion.latex or (typeset_name(notion.name) if is_letter else _word(notion.name))


def _use(notion: Notion, arguments: list[Term]) -> str:
    """A parameter that is not shown is named, with its value, unless it stands for itself."""
    pairs = list(zip(notion.parameters, arguments, strict=True))
    hidden, explicit = pairs[: notion.implicit], pairs[notion.implicit :]
    text = template_of(notion)
    if "#" in text:
        hidden += [pair for at, pair in enumerate(explicit, start=1) if f"#{at}" not in text]
        text = re.sub(r"#(\d)", lambda place: _placed(explicit[int(place[1]) - 1][1], place), text)
    elif explicit:
        text += rf"\left({_listed(value for _, value in explicit)}\right)"
    if outlines.is_loose(notion.latex, is_relation=notion.body.sort is Sort.TRUTH):
        text = _BRACKETS % text
    changed = [rf"{tex(x)} \mapsto {tex(value)}" for x, value in hidden if x is not value]
    return rf"\left. {text} \right|_{{{', '.join(changed)}}}" if changed else text


def _placed(argument: Term, place: re.Match[str]) -> str:
    """An argument in a template gets brackets, unless it stands between delimiters."""
    before, after = place.string[: place.start()], place.string[place.end() :]
    if outlines.encloses(before, after):
        return tex(argument)
    is_family = argument.sort is Sort.FAMILY and outlines.is_one_symbol(tex(argument))
    return tex(argument) if is_family else f"{{{_tight(argument)}}}"


def _is_reciprocal(term: Term) -> bool:
    return term.op == "pow" and term.args[1].is_number and term.args[1].value < 0


def _decimal(value: Fraction) -> str | None:
    """Positive fractions such as 797/1000 read better as decimals."""
    if value.denominator < 10 or 10**20 % value.denominator:
        return None
    whole, places = divmod(int(value * 10**20), 10**20)
    digits = f"{places:020}".rstrip("0")
    is_short = value.denominator % 5 == 0 and len(digits) <= len(str(value.denominator)) + 1
    return f"{whole}.{digits}" if is_short else None


def _product(term: Term) -> str:
    above: list[Term | str] = []
    below: list[Term | str] = []
    negative = False
    for factor in operands("mul", term):
        if factor.is_number:
            negative ^= factor.value < 0
            size = abs(factor.value)
            if decimal := _decimal(size):
                above.append(decimal)
                continue
            above += [_digits(size.numerator)] if size.numerator != 1 else []
            below += [_digits(size.denominator)] if size.denominator != 1 else []
        elif _is_reciprocal(factor):
            base, exponent = factor.args
            below.append(base if exponent is MINUS_ONE else call("pow", base, -exponent.value))
        else:
            above.append(factor)
    if below:
        text = rf"\frac{{{_row(above, alone=True)}}}{{{_row(below, alone=True)}}}"
    else:
        text = _row(above, alone=False)
    return "-" + text if negative else text


def _digits(whole: int) -> str:
    if whole.bit_length() > 14_000:
        raise ValueError("a number has over 4000 digits; write it as a power, in a string")
    return str(whole)


def _row(factors: list[Term | str], *, alone: bool) -> str:
    row = ""
    for position, factor in enumerate(factors, start=1):
        if isinstance(factor, str):
            text = factor
        elif alone and len(factors) == 1:
            text = tex(factor)
        else:
            runs_on = factor.op in _RUNS_ON and position < len(factors)
            text = tex(factor)
            if factor.op in ("add", "ite", "scalar") or runs_on or text.startswith("-"):
                text = _brackets(factor)
        row += (r" \cdot " if re.match(r"\d|\\frac", text) else " ") * bool(row) + text
    return row or "1"


def _binder(term: Term) -> str:
    body, x, *ends = term.args
    sign, name, places = term.operator.latex, tex(x), [tex(end) for end in ends]
    match term.op:
        case "forall" | "exists" | "table":
            return _over_sets(term)
        case "mean" | "chance":
            return rf"{sign}_{{{name} \sim {places[0]}}}\left[{tex(body)}\right]"
        case "count":
            among = confined([x], span(*ends))
            return rf"\#\left\{{{among} : {tex(body)}\right\}}"
    inner = tex(body)
    inner = _brackets(body) if body.op in ("add", "madd") or inner.startswith("-") else inner
    match term.op:
        case "integral":
            return rf"\int_{{{places[0]}}}^{{{places[1]}}} {inner}\, d{name}"
        case "limit":
            plain = term.name not in ("+", "-") or ends[0] in (INFINITY, MINUS_INFINITY)
            point = places[0] if plain else f"{_tight(ends[0])}^{{{term.name}}}"
            return rf"\lim_{{{name} \to {point}}} {inner}"
        case "derivative":
            inner = _brackets(body) if body.op == "mul" else inner
            return _at(rf"\frac{{\partial}}{{\partial {name}}} {inner}", x, ends[0])
        case "maxover" | "minover":
            return f"{sign}_{{{confined([x], span(*ends))}}} {inner}"
    return rf"{sign}_{{{name}={places[0]}}}^{{{places[1]}}} {inner}"


def _at(slope: str, x: Term, point: Term) -> str:
    return slope if point is x else rf"\left. {slope} \right|_{{{tex(x)} = {tex(point)}}}"


def _rate(body: Term, constant: Term, *scope: Term) -> str:
    claim = tex(body) if body.op == "order" else rf"\exists {tex(constant)}:\; {tex(body)}"
    limits = [part for part in scope if part.op == "tends"]
    claim += rf"\text{{ as }} {_listed(limits)}" if limits else r"\text{ throughout}"
    if not (parameters := _listed(scope[len(limits) :])):
        return rf"{claim}\text{{, with an absolute constant}}"
    return rf"{claim}\text{{, with a constant that depends on }} {parameters} \text{{ alone}}"


def _over_sets(term: Term) -> str:
    """Quantifiers of one kind share their sign, and neighbours share their set."""
    body, groups = term, list[tuple[list[Term], Term]]()
    while body.op == term.op:
        body, x, domain = body.args
        if groups and groups[-1][1] is domain:
            groups[-1][0].append(x)
        else:
            groups.append(([x], domain))
    if term.op == "table":
        return rf"{_brackets(body)}_{{{_listed(x for group, _ in groups for x in group)}}}"
    ranges = r",\; ".join(confined(*group) for group in groups)
    inner = _brackets(body) if body.op in CONNECTIVES - {"not"} else tex(body)
    return rf"{term.operator.latex}\, {ranges} :\; {inner}"


def _cases(term: Term) -> str:
    rows = []
    while term.op == "ite":
        condition, value, term = term.args
        rows.append(rf"{tex(value)} & \text{{if }} {tex(condition)}")
    if term is not UNDEFINED:
        rows.append(rf"{tex(term)} & \text{{otherwise}}")
    return r"\begin{cases} " + r" \\ ".join(rows) + r" \end{cases}"


def _set(term: Term) -> str:
    if term.op == "set":
        return _SETS[term.name]
    if term.op == "interval":
        low, high = term.args
        opening = "(" if low is MINUS_INFINITY else term.name[0]
        closing = ")" if high is INFINITY else term.name[1]
        return rf"\left{opening}{tex(low)}, {tex(high)}\right{closing}"
    if term.op == "matrices":
        sides = term.args[:1] if term.args[1] is ONE else term.args
        shape = (f"({tex(n)})" if n.args and len(sides) > 1 else tex(n) for n in sides)
        return rf"\mathbb{{{'C' if term.name else 'R'}}}^{{" + r" \times ".join(shape) + "}"
    if term.op == "families":
        values, *ranges = term.args
        sizes = (_tight(r.args[1]) if r.args[:1] == (ONE,) else tex(r) for r in ranges)
        base = tex(values) if values.op in ("set", "interval", "finite") else _brackets(values)
        return base + "^{" + r" \times ".join(sizes) + "}"
    shown = list(map(tex, term.args))
    if term.op == "range":
        first, last, step = term.args
        shown = [tex(first), tex(first + step), r"\ldots"]
        if first.is_whole and last.is_whole:
            elements = range(int(first.value), int(last.value) + 1, int(step.value))
            shown = [*shown, str(elements[-1])] if elements[3:] else list(map(str, elements))
        elif last is not INFINITY:
            shown.append(tex(last))
    return rf"\left\{{{', '.join(shown)}\right\}}"
