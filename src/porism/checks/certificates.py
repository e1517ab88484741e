"""Write a certificate down, and have the independent checker verify it before it counts."""

import json
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from porism.checks.formulas import exact_number
from porism.checks.trial import Trial
from porism.recheck import certificate
from porism.recheck.kinds import Finding, require


def attach(trial: Trial, kind: str, **parts: Any) -> tuple[str, Finding]:
    """Add a certificate to the trial and return its file name, or raise `Rejected`."""
    document = {"format": certificate.FORMAT, "kind": kind, **_plain(parts)}
    text = json.dumps(document, ensure_ascii=False, separators=(",", ":")) + "\n"
    finding = _verify(text)
    name = certificate.file_name(kind, text)
    trial.certificates[name] = text
    return name, finding


def require_valid(name: str, text: str) -> None:
    """Of a certificate that an earlier run attached."""
    require(name == certificate.file_name(json.loads(text)["kind"], text), "it has changed")
    _verify(text)


@lru_cache(maxsize=64)  # controls offer the same certificate again
def _verify(text: str) -> Finding:
    return certificate.verify(json.loads(text))


def _plain(value: Any) -> Any:
    """JSON in which every number is a string such as "37/400"."""
    if value is None or isinstance(value, str | bool):
        return value
    if isinstance(value, Mapping):
        return {str(key): _plain(entry) for key, entry in value.items()}
    if hasattr(value, "tolist"):
        return _plain(value.tolist())
    if isinstance(value, list | tuple | range):
        return [_plain(entry) for entry in value]
    number = exact_number(value)
    if not number.is_Rational:
        raise TypeError(f"a certificate holds integers and fractions, not {value!r}")
    return str(number)
