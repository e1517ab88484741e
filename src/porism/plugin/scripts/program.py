"""The one writer of scripts. A script prints its values, and checks what can be checked.

It is in fractions if that is enough, and else in sympy.
"""

import re
import subprocess
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from importlib.metadata import version
from importlib.resources import files

from porism.files import Shelf

SECONDS_TO_CONFIRM = 30
MAX_CHARACTERS = 200_000


def _helpers(name: str) -> dict[str, str]:
    sources = files(__package__).joinpath(name).read_text("utf-8").split("\n\n")
    return {source.split("(")[0].removeprefix("def "): source.strip() for source in sources}


_IN_FRACTIONS = _helpers("in_fractions.txt")
_IN_SYMPY = _IN_FRACTIONS | _helpers("in_sympy.txt")
_MODULES = (
    "functools",
    "importlib",
    "itertools",
    "json",
    "math",
    "pathlib",
    "sympy",
    "sys",
    "tempfile",
)
_OWN = (
    "Q",
    "Undefined",
    "last",
    "statement",
    "hypotheses",
    "text",
    "met",
    "left",
    "right",
    "found",
)
RESERVED = (*_IN_SYMPY, *_MODULES, *_OWN)

_STEPS = """\
for text, found in {steps}:
    print(f"{{text}}: {{brief(found)}}")"""
_HYPOTHESES = """\
for text, met in hypotheses:
    assert met(), f"this hypothesis fails: {text}"
    print("This hypothesis holds:", text)"""
_FAILURE = """\
try:
    assert not statement(), "the statement holds"
except Undefined as what:
    print("The statement is false, since this is undefined:", what)
else:
    print({failure!r})
    if last:
        left, relation, right, where = last
        at = "".join(f"at {{x}} = {{value}}, " for x, value in where.items())
        print(f"It fails because {{at}}it needs {{brief(left)}} {{relation}} {{brief(right)}}")
        if not isinstance(left, list) and any(x != floor(x) for x in (left, right)):
            print(f"which is about {{float(left):.12g}} {{relation}} {{float(right):.12g}}")"""


@dataclass(frozen=True)
class Program:
    """Each part is Python source, but for the words."""

    quoted: Sequence[str] = ()  # code from elsewhere, which uses none of the helpers
    definitions: Sequence[str] = ()
    printing: Sequence[str] = ()  # of the values
    steps: str = ""  # pairs of words and a value; the last value stays as `found`
    hypotheses: Mapping[str, str] = field(default_factory=dict)  # by their words
    statement: str = ""  # what must come out false
    failure: str = ""  # the words for that
    remarks: Sequence[str] = ()  # words on what the script leaves open

    def texts(self) -> Iterator[str]:
        checked = "".join(f"    ({text!r}, lambda: {h}),\n" for text, h in self.hypotheses.items())
        parts = [
            *self.definitions,
            f"hypotheses = [\n{checked}]" * bool(checked),
            f"def statement():\n    return {self.statement}" * bool(self.statement),
            "\n".join(['sys.stdout.reconfigure(errors="backslashreplace")', *self.printing]),
            _STEPS.format(steps=self.steps) * bool(self.steps),
            _HYPOTHESES * bool(checked),
            _FAILURE.format(failure=self.failure) * bool(self.statement),
            "\n".join(f"print({remark!r})" for remark in self.remarks),
        ]
        body = "\n\n".join(filter(None, parts))
        ways = [(_IN_FRACTIONS, "fractions import Fraction"), (_IN_SYMPY, "sympy import Rational")]
        for helpers, number_type in ways["sympy." in body :]:
            yield "\n\n".join([_preamble(body, helpers, number_type), *self.quoted, body]) + "\n"

    def confirmed(self, shelf: Shelf | None = None) -> str | None:
        """The plainest text that runs."""
        texts = (text for text in self.texts() if len(text) <= MAX_CHARACTERS)
        return next((text for text in texts if _confirms(text, shelf)), None)


def _preamble(body: str, helpers: Mapping[str, str], number_type: str) -> str:
    def used(names: Iterable[str], ending: str) -> list[str]:
        text = "\n".join([body, *sources])
        return [name for name in names if re.search(rf"(?<![\w.]){name}{ending}", text)]

    sources: list[str] = []
    while (wanted := [helpers[name] for name in used(helpers, r"\(")]) != sources:
        sources = wanted
    imports = [*(f"import {name}" for name in used(_MODULES, r"\.")), f"from {number_type} as Q"]
    state = "last = []  # the last comparison that was made"
    return "\n\n".join(["\n".join(imports), state, "class Undefined(Exception): ...", *sources])


def _confirms(text: str, confirmed: Shelf | None) -> bool:
    """sympy may fail or hang where the prover did not."""
    key = sha256(f"{version('sympy')} {text}".encode()).hexdigest()
    if confirmed is not None and (earlier := confirmed.get(key)) in ("0", "1"):
        return earlier == "0"
    try:
        status = subprocess.run(
            [sys.executable, "-"],
            input=text.encode(),
            capture_output=True,
            timeout=SECONDS_TO_CONFIRM,
        ).returncode
    except (OSError, subprocess.SubprocessError):
        return False
    if confirmed is not None:
        confirmed.put(key, str(status))
    return status == 0
