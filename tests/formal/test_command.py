"""The worked proof of the docs, from `porism formal` to a verdict."""

import os
import re
import shutil
from pathlib import Path

import pytest

PAGE = (Path(__file__).parents[2] / "docs" / "coq.md").read_text(encoding="utf-8")
CLAIM, STATEMENTS, PROOF = (
    re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)[0]
    for language in ("python", "text", "coq")
)


def write(claim=CLAIM, proof=None):
    Path("test_moments.py").write_text(claim, encoding="utf-8")
    if proof is not None:
        Path("coq").mkdir(exist_ok=True)
        Path("coq/spread.v").write_text(proof, encoding="utf-8")


def verdict(suite):
    (claim,) = suite.ledger()["claims"]
    return claim


def test_from_an_empty_proof_to_a_proved_claim(suite, coq):
    write()
    assert suite.porism("formal", "moments.spread").ret == 0
    assert STATEMENTS in Path("coq/Spec.v").read_text(encoding="utf-8")
    assert suite.run().ret == 1
    assert verdict(suite)["verdict"] == "inconclusive"

    write(proof=PROOF)
    assert suite.porism("formal", "moments.spread").ret == 0
    assert Path("coq/spread.v").read_text(encoding="utf-8") == PROOF
    assert suite.run().ret == 0
    claim = verdict(suite)
    assert (claim["verdict"], claim["trusts"], claim["unchecked"]) == (
        "proved",
        ["coq", "export"],
        0,
    )
    assert STATEMENTS in claim["coq"]
    assert os.access(suite.reports / "formal" / "check", os.X_OK)
    assert (suite.reports / "formal" / "moments" / "spread.v").read_text(encoding="utf-8") == PROOF

    # Still true, but not what the proof proves. The Spec.v and Spec.vo on disk are the old ones.
    write(CLAIM.replace("(i, 1, n)) / n,\n    source", "(i, 1, n)),\n    source"))
    assert suite.run().ret == 1
    assert verdict(suite)["verdict"] != "proved"


def test_without_coq_the_claim_is_derived_and_says_why(suite, monkeypatch):
    write(proof=PROOF)
    paths = os.environ["PATH"].split(os.pathsep)
    monkeypatch.setenv(
        "PATH", os.pathsep.join(p for p in paths if not shutil.which("coqc", path=p))
    )
    assert suite.run().ret == 0
    claim = verdict(suite)
    assert (claim["verdict"], claim["unchecked"]) == ("derived", 1)
    assert "apt install coq" in str(claim)
    assert not (suite.reports / "badges").exists()
    assert (suite.reports / "formal" / "check").exists()

    for unfinished in (PROOF.replace("Qed.", "Admitted."), ""):
        Path("coq/spread.v").write_text(unfinished, encoding="utf-8")
        assert suite.run().ret == 1
        assert verdict(suite)["verdict"] == "inconclusive"

    Path("coq/Help.v").write_text("Lemma anything : False. Admitted.", encoding="utf-8")
    Path("coq/spread.v").write_text(f"From moments Require Import Help.\n{PROOF}", encoding="utf-8")
    assert suite.run().ret == 1
    assert "Help.v says Admitted" in str(verdict(suite))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (("moments.spread", "moments.other"), "no claim here has the id moments.spread"),
        (("mean(x) ** 2 <=", "sympy.gamma(n) <="), "*gamma(n) is beyond the export"),
        (("domains=", "given=['The data are fair'], domains="), "*a hypothesis is in words"),
    ],
)
def test_what_cannot_be_stated_is_named(suite, change, message):
    write(CLAIM.replace(*change))
    result = suite.porism("formal", "moments.spread")
    assert result.ret == 2
    result.stderr.fnmatch_lines([f"porism formal: {message}*"])
    assert not Path("coq").exists()
