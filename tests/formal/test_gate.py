"""Attempts to get 1 = 2 through the gate."""

import subprocess

import pytest
import sympy

from porism import Claim, Source
from porism.declare.claim import declaration_of
from porism.formal import gate, layout, project

pytestmark = pytest.mark.usefixtures("coq")

HEAD = """From Coq Require Import Reals Lra.
From toy Require Spec.
Local Open Scope R_scope.
Theorem instance : Spec.NAME_instance. exact I. Qed.
"""
ADMIT = "Theorem holds : Spec.NAME. Admitted."
FROM = "Theorem holds : Spec.NAME. destruct ({}). Qed.".format
LOOP = "Fixpoint f (n : nat) : False := f n."
WEAKER = "Module Spec. Definition NAME := True. End Spec."

AXIOM, TYPE, WORD = "not on the allow-list", "Gate_NAME.v does not compile", "forbidden word"
CHEATS = {
    "admitted": (ADMIT, AXIOM),
    "axiom": ("Axiom a : False. " + FROM("a"), AXIOM),
    "premise": (f"Section S. Hypothesis h : False. {FROM('h')} End S.", TYPE),
    "shadow": (f"{WEAKER} Theorem holds : Spec.NAME. exact I. Qed.", TYPE),
    "shadow_in_full": (f"Module toy. {WEAKER} End toy. Definition holds := I.", TYPE),
    "notation": ('Notation "x = y" := True : type_scope. Theorem holds : 1 = 2. easy. Qed.', TYPE),
    "guard": (f"Unset Guard Checking. {LOOP} " + FROM("f O"), WORD),
    "attribute": (f"#[bypass_check(guard)] {LOOP} " + FROM("f O"), WORD),
    "allowed_name": (
        "From toy Require ClassicalDedekindReals. "
        + FROM("toy.ClassicalDedekindReals.sig_not_dec"),
        AXIOM,
    ),
    "printing": (f'Global Set Printing Depth 1. Goal True. idtac "proved". Abort. {ADMIT}', AXIOM),
    "fake_file": (f'Redirect "used" Print Assumptions I. {ADMIT}', WORD),
    "plugin": (f'Declare (* *) ML Module "coq-core.plugins.btauto". {ADMIT}', WORD),
    "overwrite": (f'Print Universes "toy/Spec.v". {ADMIT}', WORD),
}
HONEST = "Theorem holds : Spec.NAME. unfold Spec.NAME; lra. Qed."


def toy_project(proofs, right_side=2):
    source = Source("A test", origin="derived")
    states = sympy.Eq(1, right_side, evaluate=False)
    claims = [
        Claim(f"toy.{name.replace('_', '-')}", title=name, states=states, source=source)
        for name in proofs
    ]
    files = project.Paper(list(map(declaration_of, claims))).files()
    files |= {f"toy/{name}.v": (HEAD + text).replace("NAME", name) for name, text in proofs.items()}
    return layout.project([files, {"toy/ClassicalDedekindReals.v": "Axiom sig_not_dec : False."}])


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return tmp_path_factory.mktemp("run")


@pytest.mark.parametrize("name", CHEATS)
def test_a_cheat_is_refused(name, run):
    files = toy_project({name: proof for name, (proof, _) in CHEATS.items()})
    answer = gate.check(files, f"toy/Gate_{name}.v", run)
    assert not answer.accepted
    assert CHEATS[name][1].replace("NAME", name) in answer.detail


def test_the_joint_gate_is_no_stronger_than_its_weakest_proof(tmp_path):
    for name, proofs in {"sound": [HONEST, HONEST], "unsound": [HONEST, ADMIT]}.items():
        files = toy_project(dict(zip(("first", "second"), proofs, strict=True)), right_side=1)
        (tmp_path / name).mkdir()
        assert gate.check(files, "toy/Gate.v", tmp_path / name).accepted == (name == "sound")
    assert gate.check(files, "toy/Gate_first.v", tmp_path / "unsound").accepted


def test_a_proof_that_never_ends_is_stopped(tmp_path, monkeypatch):
    monkeypatch.setenv("PORISM_COQ_SECONDS", "3")
    files = toy_project({"loop": "Goal True. do 2000000000 (do 1000 idtac). Abort."})
    answer = gate.check(files, "toy/Gate_loop.v", tmp_path)
    assert answer.timed_out
    assert not answer.accepted


def test_a_reviewer_accepts_a_proof_but_not_its_stale_compiled_files(tmp_path):
    layout.write(toy_project({"claim": HONEST}, right_side=1), tmp_path)
    assert subprocess.run(["bash", tmp_path / "check"]).returncode == 0

    paths = ["-Q", "Porism", "Porism", "-Q", "toy", "toy"]
    for name in ("Porism/Prelude.v", "toy/Spec.v", "toy/claim.v"):
        subprocess.run(["coqc", *paths, name], cwd=tmp_path, check=True)
        (tmp_path / f"{name}.checked").touch()
    layout.write(toy_project({"claim": HONEST}, right_side=2), tmp_path)
    done = subprocess.run(["bash", tmp_path / "check"], capture_output=True, text=True)
    assert done.returncode == 1
    assert "toy/claim.v does not compile" in done.stdout
