"""Numbers and evidence as short prose."""

import re
from decimal import Decimal
from typing import NamedTuple

from porism.ledger.evidence import Comparison, Covers, Evidence, Interval, Outcome
from porism.ledger.records import ClaimRecord, Ledger
from porism.ledger.verdict import Verdict

LONGEST_EXACT = 48  # characters; claims.json has the rest
MARGINS_LISTED = 4
PROOF_LINES = 60
SUPERSCRIPT = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")

WHOSE = {
    "paper": "the paper’s own words: an erratum",
    "summary": "a summary’s words, not the paper’s",
    "probe": "a probe of ours, not the paper’s words",
}
BASES = {
    Verdict.CERTIFIED: "Exact arithmetic on the instances that it names",
    Verdict.SUPPORTED: "Evidence on instances, and no proof",
    Verdict.REFUTED: "An exact counterexample",
    Verdict.CONTRADICTED: "Measurements that disagree",
    Verdict.INCONCLUSIVE: "Evidence that does not decide",
    Verdict.VACUOUS: "Hypotheses that cannot all be met",
    Verdict.BROKEN: "Checks that are at fault",
    Verdict.NOT_RUN: "No result",
}


class Margin(NamedTuple):
    label: str
    allowed: str
    error_rate: float


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def number(value: float | Decimal | str, digits: int = 6) -> str:
    if isinstance(value, str):
        return _exact(value)
    mantissa, _, exponent = f"{value:.{digits}g}".partition("e")
    mantissa = mantissa.replace("-", "−").replace("inf", "∞")
    if not exponent:
        return mantissa
    power = "10" + str(int(exponent)).translate(SUPERSCRIPT)
    return power if mantissa == "1" else f"{mantissa}×{power}"


def digits_apart(*values: float | None, least: int) -> int:
    """The fewest digits at which different values still look different."""
    distinct = {value for value in values if value is not None}
    enough = (n for n in range(least, 17) if len({f"{v:.{n}g}" for v in distinct}) == len(distinct))
    return next(enough, 17)


def interval_digits(span: Interval) -> int:
    return digits_apart(span.low, span.high, span.margin_low, span.margin_high, least=3)


def compared(item: Evidence, found: Comparison) -> tuple[str, str]:
    """Measured and predicted. Numbers that disagree are never rounded into agreement."""
    floats = [value for value in (found.measured, found.predicted) if not isinstance(value, str)]
    digits = 6 if item.outcome is Outcome.AGREES else digits_apart(*floats, least=4)
    return number(found.measured, digits), number(found.predicted, digits)


def difference(found: Comparison) -> str:
    if isinstance(found.measured, str) or isinstance(found.predicted, str):
        return ""
    return number(found.measured - found.predicted, 2)


def tolerance(found: Comparison) -> str:
    named = {"relative": found.rtol, "absolute": found.atol}
    parts = [f"{number(value, 3)} {name}" for name, value in named.items() if value]
    return " + ".join(parts) or ("exact" if isinstance(found.measured, str) else "none")


def bounds(span: Interval) -> str:
    digits = interval_digits(span)
    return f"{number(span.low, digits)} to {number(span.high, digits)}"


def case_name(parameters: str) -> str:
    """pytest joins the parts of an id with hyphens, which read as minus signs."""
    return re.sub(r"-(?=\w+=)", ", ", parameters)


def estimate(span: Interval) -> str:
    return f"{number(span.estimate, interval_digits(span))} (interval {bounds(span)})"


def method(span: Interval) -> str:
    return f"{span.method}; error rate {number(span.error_rate, 2)}"


def allowed(span: Interval, digits: int = 4) -> str:
    low, high = span.margin_low, span.margin_high
    if low is not None and high is not None:
        return f"between {number(low, digits)} and {number(high, digits)}"
    if low is not None:
        return f"at least {number(low, digits)}"
    return "any value" if high is None else f"at most {number(high, digits)}"


def margins(claim: ClaimRecord) -> list[Margin]:
    """The statistical margins that are part of a claim's statement."""
    grouped: dict[tuple[str, float], list[Interval]] = {}
    for item in claim.evidence:
        if item.interval is not None and item.covers is not Covers.ANALOGUE:
            grouped.setdefault((item.label, item.interval.error_rate), []).append(item.interval)
    return [Margin(label, _by_case(spans), rate) for (label, rate), spans in grouped.items()]


def explanation(claim: ClaimRecord) -> str:
    """Why a claim has its verdict, as one sentence of prose."""
    if claim.verdict is Verdict.VACUOUS:
        return _sentence(f"the hypotheses cannot all be met: {claim.reason}")
    behind = (item for item in claim.evidence if claim.reason.endswith(item.summary()))
    item = next(behind, None)
    if item is None or claim.verdict.is_fault:
        return _sentence(claim.reason)
    if claim.verdict is Verdict.PROVED and item.is_from_coq:
        return _sentence(f"the statement as printed has a proof, {item.detail}")
    if item.is_from_coq and item.outcome is Outcome.UNCHECKED:
        return _sentence(item.label)
    premises = re.match("given [^:]*", claim.reason)
    parts = [_lead(claim, item), item.label]
    opening = f"{premises[0]}, " if premises else ""
    return _sentence(opening + ": ".join(parts) + _particulars(item))


def basis(claim: ClaimRecord) -> str:
    """What a verdict rests on, in a few words."""
    match claim.verdict:
        case Verdict.PROVED:
            return "Proof checked by " + ("Coq" if "coq" in claim.trusts else "Porism’s kernel")
        case Verdict.DERIVED if claim.awaits_coq:
            return "A proof in Coq that was not checked here"
        case Verdict.DERIVED:
            items = (
                plural(claim.unchecked, "unchecked item") if claim.unchecked else "written steps"
            )
            return f"An argument with {items}" + ", never tried on an instance" * claim.untried
        case Verdict.SUPPORTED if any(item.interval for item in claim.evidence):
            return "Statistical evidence, and no proof"
        case _:
            return BASES[claim.verdict]


def reused_cases(ledger: Ledger) -> str:
    count = sum(case.reused for claim in ledger.claims for case in claim.cases)
    said = f"{plural(count, 'measured case')} came from an earlier run of the same source."
    return said if count else ""


def run_error(ledger: Ledger) -> str:
    return (
        f"The run has {plural(ledger.intervals, 'confidence interval')}, and the chance that any "
        f"misses is at most {number(100 * ledger.error_rate, 3)}%."
    )


def proof(item: Evidence) -> str:
    lines = item.proof.splitlines()
    rest = [f"… and {plural(len(lines) - PROOF_LINES, 'more line')} in claims.json"]
    return "\n".join(lines if len(lines) <= PROOF_LINES else lines[:PROOF_LINES] + rest)


def gist(claim: ClaimRecord) -> str:
    """The author's sentence on a finding, unless the run came out otherwise than they expected."""
    return first_sentence(claim.note) if claim.expected and not claim.problems else ""


def first_sentence(prose: str) -> str:
    """Up to the first full stop that is outside mathematics and ends no abbreviation."""
    for stop in re.finditer(r"(?<!\be\.g)(?<!\bi\.e)(?<!\bal)[.!?](?=\s+[A-Z$])", prose):
        if prose.count("$", 0, stop.end()) % 2 == 0 and prose.count("$$", 0, stop.end()) % 2 == 0:
            return prose[: stop.end()]
    return prose


def _lead(claim: ClaimRecord, item: Evidence) -> str:
    if item.covers is Covers.STEP:
        return "the argument has a gap"
    if claim.verdict.holds:
        if claim.verdict is Verdict.PROVED:
            return "a kernel checked its proof"
        return "checked by machine"
    if claim.verdict is Verdict.INCONCLUSIVE:
        return "the check could not tell"
    return "exact counterexample" if item.is_exact else "the measurement disagrees"


def _particulars(item: Evidence) -> str:
    parts = []
    if (span := item.interval) is not None:
        claimed = allowed(span, max(interval_digits(span), 4))
        parts.append(f"measured {estimate(span)}, claimed {claimed}")
    elif (found := item.comparison) is not None:
        measured, predicted = compared(item, found)
        relation = "" if found.relation == "=" else f"{found.relation} "
        parts.append(f"found {measured}, claimed {relation}{predicted}")
    if item.witness:
        parts.append("at " + ", ".join(f"{k} = {_exact(v)}" for k, v in item.witness.items()))
    if item.detail and not parts:
        values = ", ".join(f"${symbol}$ = {_exact(v)}" for symbol, v in item.at.items())
        parts.append(f"{item.detail}, at {values}" if values else item.detail)
    if item.reservation:
        parts.append(f"but {item.reservation}")
    return f"; {', '.join(parts)}" if parts else ""


def _by_case(spans: list[Interval]) -> str:
    ranges = list(dict.fromkeys(map(allowed, spans)))
    if len(ranges) == 1:
        return ranges[0]
    if len(radii := set(map(_radius, spans))) == 1 and None not in radii:
        return f"within {radii.pop()} of the predicted value"
    if len(ranges) > MARGINS_LISTED:
        return f"inside a margin for each case, such as {ranges[0]} (see the evidence)"
    return "; ".join(ranges) + ", by case"


def _radius(span: Interval) -> str | None:
    if span.predicted is None or span.margin_low is None or span.margin_high is None:
        return None
    below, above = (
        number(span.predicted - span.margin_low),
        number(span.margin_high - span.predicted),
    )
    return below if below == above else None


def _exact(value: str) -> str:
    if len(value) <= LONGEST_EXACT:
        return value
    if ratio := re.fullmatch(r"(-?\d+)(?:/([1-9]\d*))?", value):
        return "≈ " + number(Decimal(ratio[1]) / Decimal(ratio[2] or 1), 12)
    return value[:LONGEST_EXACT] + "…"


def _sentence(text: str) -> str:
    # A reason that opens with a check's name, or with a symbol, keeps its case.
    if re.match("[a-z]{2,}[ ,]|a ", text):
        text = text[0].upper() + text[1:]
    return text if text.endswith(".") or not text else text + "."
