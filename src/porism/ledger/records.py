"""The records of a run, from one case up to the ledger that `claims.json` stores.

Prose is plain text with `$...$` (inline) and `$$...$$` (display) mathematics; a blank line starts
a paragraph.
"""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal

from porism.ledger.evidence import Attack, Evidence, Kind, Outcome
from porism.ledger.verdict import Verdict

FORMAT = 1

Form = Literal["universal", "instances", "existence", "asymptotic"]
Origin = Literal["paper", "reconstructed", "secondary", "derived"]
Whose = Literal["paper", "summary", "probe"]
UncheckedKind = Literal["step", "fact", "assumption", "lemma", "link", "coq"]


@dataclass(frozen=True)
class Source:
    """Where a statement comes from.

    `origin` is "paper" (its own text), "reconstructed" (its idea, in a setting that we filled in),
    "secondary" (someone's account of it) or "derived" (ours).
    `read` says how much of the source was opened.
    """

    citation: str
    origin: Origin = field(kw_only=True)
    read: str = field(default="", kw_only=True)
    url: str = field(default="", kw_only=True)


@dataclass(frozen=True)
class Paper:
    """The heading, setting and notation of the claims whose ids start with `key`."""

    key: str
    title: str = field(kw_only=True)
    setting: str = field(default="", kw_only=True)
    source: Source | None = field(default=None, kw_only=True)
    macros: dict[str, str] = field(default_factory=dict, kw_only=True)  # r"\R": r"\mathbb{R}"
    glossary: dict[str, str] = field(default_factory=dict, kw_only=True)  # a word: its meaning


@dataclass(frozen=True)
class OutOfScope:
    """A statement that no computation can check."""

    id: str
    statement: str = field(kw_only=True)
    reason: str = field(kw_only=True)


@dataclass(frozen=True, kw_only=True)
class PrintedResult:
    """A theorem, lemma or the like of the manuscript."""

    label: str
    kind: str
    file: str
    line: int
    words: str
    words_when_linked: str


@dataclass(frozen=True, kw_only=True)
class Notion:
    """A definition that a statement uses."""

    name: str
    latex: str  # the whole defining formula, both sides
    words: str = ""


@dataclass(frozen=True, kw_only=True)
class Unchecked:
    """One thing that a verdict rests on, and that no machine checked."""

    claim: str  # where it stands: the claim itself, or one that it uses
    kind: UncheckedKind
    label: str
    latex: str = ""
    citation: str = ""


@dataclass(frozen=True, kw_only=True)
class Figure:
    caption: str
    svg: str


@dataclass(frozen=True, kw_only=True)
class ControlResult:
    name: str
    holds: bool  # the declared answer
    answer: Outcome
    ok: bool  # whether it got that answer
    detail: str = ""

    @property
    def undecided(self) -> bool:
        return self.answer is Outcome.INCONCLUSIVE

    @property
    def wrong(self) -> bool:
        return not self.ok and not self.undecided


class Fate(StrEnum):
    """What became of a perturbed formula, best first."""

    KILLED = "killed"
    EXPLAINED = "explained"  # equivalent, a weaker bound, or excused by the claim's author
    UNDECIDED = "undecided"  # some check could no longer tell, and none rejected it
    SURVIVED = "survived"


@dataclass(frozen=True, kw_only=True)
class Mutant:
    formula: str
    fate: Fate
    detail: str = ""


@dataclass(frozen=True, kw_only=True)
class Measurement:
    """How many points of one measurement a run used, and how many came from an earlier run."""

    name: str
    points: int
    reused: int = 0


@dataclass(frozen=True)
class Hypothesis:
    """How a hypothesis fared at the values of one case. `holds` is None if it was not tested."""

    text: str
    holds: bool | None
    detail: str = ""


class Status(StrEnum):
    RAN = "ran"
    CRASHED = "crashed"
    MISSING = "missing"


@dataclass(kw_only=True)
class Case:
    """One parameter set of one check."""

    nodeid: str
    check: str
    parameters: str = ""  # pytest's id of the parameter set
    values: dict[str, str] = field(default_factory=dict)  # its parameters, by name
    description: str = ""  # the check's docstring
    kind: Kind
    automatic: bool = False  # the attack or the Coq proof, which Porism adds to the author's checks
    in_profile: bool = True
    selected: bool = True
    status: Status = Status.MISSING
    reason: str = ""  # why it crashed or is missing
    seconds: float = 0.0
    reused: bool = False  # from an earlier run of the same source
    evidence: list[Evidence] = field(default_factory=list)
    hypotheses: list[Hypothesis] = field(default_factory=list)
    controls: list[ControlResult] = field(default_factory=list)
    figures: list[Figure] = field(default_factory=list)
    mutants: list[Mutant] = field(default_factory=list)

    @property
    def name(self) -> str:
        return f"{self.check}[{self.parameters}]" if self.parameters else self.check


@dataclass(kw_only=True)
class ClaimRecord:
    """A claim as declared, its cases, and what the rules made of them."""

    id: str
    title: str
    statement: str  # prose; a formal statement is one display formula
    formal: bool = False  # conclusion and hypotheses are all sympy objects
    hypotheses: list[str] = field(default_factory=list)  # prose
    definitions: list[Notion] = field(default_factory=list)  # each after those that it uses
    has_coq_proof: bool = False
    coq: str = ""  # the statement as Coq was given it
    form: Form = "universal"
    original: str = ""  # the wording that this statement narrows, corrects or stands in for
    note: str = ""
    headline: bool = False
    question: str = ""  # which a headline's title answers
    limited_by: list[str] = field(default_factory=list)  # the claims that show where it ends
    source: Source | None = None
    label: str = ""  # of the result in the manuscript that it checks
    file: str = ""
    line: int = 0
    uses: list[str] = field(default_factory=list)
    lemmas: list[str] = field(default_factory=list)  # those of `uses` that every case checks
    expected: str | None = None  # a verdict, or several joined by " or "
    checks: list[Case] = field(default_factory=list)
    code: dict[str, str] = field(default_factory=dict)  # the source of each check, by its name

    verdict: Verdict = Verdict.NOT_RUN
    reason: str = ""
    trusts: list[str] = field(default_factory=list)  # all that a `proved` relies on
    fell: Whose | None = None  # whose statement it is, if it is refuted or contradicted
    attack: Attack | None = None
    untried: bool = False  # it holds by an argument, and no instance of it was ever tried
    written_steps: int = 0  # the claim's own
    unchecked: int = 0  # over the claim and all that it uses
    unchecked_items: list[Unchecked] = field(default_factory=list)
    controls: list[ControlResult] = field(default_factory=list)  # each control's worst result
    unchallenged: list[str] = field(default_factory=list)  # checks that lack the control they need
    mutants: list[Mutant] = field(default_factory=list)  # each mutant's fate over all cases
    problems: list[str] = field(default_factory=list)  # why this claim turns the run red

    @property
    def paper(self) -> str:
        return self.id.partition(".")[0]

    @property
    def cases(self) -> list[Case]:
        """The cases that count."""
        return [case for case in self.checks if case.in_profile]

    @property
    def own_checks(self) -> list[Case]:
        """The cases that its author wrote, of any profile."""
        return [case for case in self.checks if not case.automatic]

    @property
    def awaits_coq(self) -> bool:
        """Whether all that keeps it from `proved` is that Coq is missing here."""
        kinds = {item.kind for item in self.unchecked_items}
        return self.verdict is Verdict.DERIVED and kinds == {"coq"}

    @property
    def in_profile(self) -> bool:
        """False for a claim that only another profile checks; it is listed and does not count."""
        return bool(self.cases) or not self.checks

    @property
    def evidence(self) -> list[Evidence]:
        return [item for case in self.cases for item in case.evidence]


@dataclass(kw_only=True)
class Ledger:
    format: int = FORMAT
    profile: str
    seed: int
    whole: bool = False
    exploring: bool = False  # the cases are the user's own, and the verdicts are of those alone
    partial_because: list[str] = field(default_factory=list)
    commit: str = ""
    command: str = "pytest"  # how a rerun starts
    anonymous: bool = False
    versions: dict[str, str] = field(default_factory=dict)
    measurements: list[Measurement] = field(default_factory=list)
    papers: list[Paper] = field(default_factory=list)
    out_of_scope: list[OutOfScope] = field(default_factory=list)
    manuscript: list[PrintedResult] = field(default_factory=list)
    claims: list[ClaimRecord] = field(default_factory=list)
    intervals: int = 0
    error_rate: float = 0.0  # at most this is the chance that any of the intervals misses
    problems: list[str] = field(default_factory=list)  # why the run is red, through no one claim
