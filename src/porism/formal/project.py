"""A paper's part of a Coq project: its statements, proofs and gates.

Statements and gates are written afresh from the claims. Only proofs are read from disk.
"""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from porism.declare.claim import Declaration
from porism.prover.syntax.coq.specification import Specification

WRITTEN_BY_PORISM = "(* Written by Porism from the claims. A check never reads an edited copy. *)\n"

_PROOF_FILE = re.compile(r"(?!Spec\.|Gate[._])[A-Za-z][A-Za-z0-9_]*\.v")

_GATE = """\
From Coq Require ClassicalDedekindReals FunctionalExtensionality Classical_Prop.
Require {paper}.Spec.

(* These are fixed before any proof is loaded, so no name or notation of a proof can reach them. *)
Definition allowed :=
  (ClassicalDedekindReals.sig_forall_dec, ClassicalDedekindReals.sig_not_dec,
   @FunctionalExtensionality.functional_extensionality_dep, Classical_Prop.classic).
{statements}

{proofs}
Definition used := (allowed, {used}).

(* The proof is accepted only if these two lists are the same, byte for byte. *)
Set Printing Depth 1000.
Set Printing Width 100.
Redirect "allowed" Print Assumptions allowed.
Redirect "used" Print Assumptions used.
"""

_STATEMENT = (
    "Definition {module}_statement : Prop := {paper}.Spec.{holds} /\\ {paper}.Spec.{instance}."
)
_PROOF = """\
Require {paper}.{module}.
Definition {module}_proof : {module}_statement :=
  conj {paper}.{module}.holds {paper}.{module}.instance.
"""

_EMPTY_PROOF = """\
From Coq Require Import Arith Reals Lra Lia.
From Porism Require Import Prelude Numbers Sums.
From {paper} Require Import Spec.
Local Open Scope R_scope.

Theorem holds : Spec.{holds}.
Proof.
Admitted.

(* The hypotheses can all be met. *)
Theorem instance : Spec.{instance}.
Proof.
Admitted.
"""


def paper_of(claim: Declaration) -> str:
    return claim.id.partition(".")[0]


def module_of(claim: Declaration) -> str:
    name = claim.id.partition(".")[2].replace("-", "_")
    return f"claim_{name}" if name[0].isdigit() else name


def proof_path(claim: Declaration) -> Path:
    return claim.path.parent / "coq" / f"{module_of(claim)}.v"


def gate_path(claim: Declaration) -> str:
    return f"{paper_of(claim)}/Gate_{module_of(claim)}.v"


class Paper:
    """The claims of one paper and folder that have proofs. They share a file of statements."""

    def __init__(self, claims: Sequence[Declaration]) -> None:
        self.key, self.folder = paper_of(claims[0]), proof_path(claims[0]).parent
        self.refusals: dict[str, str] = {}  # why a claim has no statement in Coq
        self._specification = Specification()
        self._names: dict[Declaration, dict[str, str]] = {}
        for claim in sorted(claims, key=module_of):
            try:
                holds, instance = _state(claim, self._specification)
            except ValueError as error:
                self.refusals[claim.id] = str(error)
            else:
                names = {"holds": holds, "instance": instance, "module": module_of(claim)}
                self._names[claim] = names | {"paper": self.key}

    @property
    def statements(self) -> str:
        return WRITTEN_BY_PORISM + self._specification.text()

    def statement_of(self, claim: Declaration) -> str:
        """The part of `statements` that one claim needs; nothing if it was refused."""
        names = self._names.get(claim)
        return self._specification.text(names["holds"], names["instance"]) if names else ""

    def empty_proof(self, claim: Declaration) -> str:
        return _EMPTY_PROOF.format_map(self._names[claim])

    def files(self) -> dict[str, str]:
        proofs = [path for path in self.folder.glob("*.v") if _PROOF_FILE.fullmatch(path.name)]
        files = {f"{self.key}/{path.name}": path.read_text("utf-8-sig") for path in proofs}
        files[f"{self.key}/Spec.v"] = self.statements
        for claim, names in self._names.items():
            files[gate_path(claim)] = self._gate([names])
        if self._names:
            files[self.joint_gate] = self._gate(list(self._names.values()))
        return files

    @property
    def claims(self) -> list[Declaration]:
        return list(self._names)

    @property
    def joint_gate(self) -> str:
        """One gate for all its claims. Most of a gate's time goes into starting Coq."""
        return f"{self.key}/Gate.v"

    def _gate(self, claims: Sequence[Mapping[str, str]]) -> str:
        return WRITTEN_BY_PORISM + _GATE.format(
            paper=self.key,
            statements="\n".join(map(_STATEMENT.format_map, claims)),
            proofs="\n".join(map(_PROOF.format_map, claims)),
            used=", ".join(f"{names['module']}_proof" for names in claims),
        )


def _state(claim: Declaration, specification: Specification) -> tuple[str, str]:
    statement = claim.statement
    if not statement.is_formal:
        raise ValueError("its conclusion or a hypothesis is in words")
    exists = statement.form == "existence"
    return specification.state(module_of(claim), statement.problem, exists=exists)
