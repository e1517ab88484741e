"""`porism new`, `list` and `run`."""

import json
import os
import subprocess
import sys

import pytest

from porism._suite import SUITE
from porism.commands import _bundled
from porism.recheck.certificate import file_name
from porism.sweeps.seeds import digest


@pytest.fixture
def started(suite, monkeypatch):
    assert suite.porism("new", "my paper").ret == 0
    monkeypatch.chdir("my paper")
    suite.reports = suite.pytester.path / "my paper" / "reports"
    return suite


def test_a_new_suite_proves_measures_and_refutes(started):
    assert started.run().ret == 0
    assert list(started.verdicts().values()) == ["proved", "supported", "refuted"]
    assert (started.reports / "badges" / "claims.svg").exists()
    assert started.porism("recheck", "reports").ret == 0
    script = started.reports / "counterexamples" / "descent.long-step.py"
    subprocess.run([sys.executable, "-I", "-S", script], check=True)


def test_the_new_workflow_publishes_only_when_asked(started):
    yaml = pytest.importorskip("yaml")
    text = (started.reports.parent / ".github/workflows/claims.yml").read_text(encoding="utf-8")
    workflow, asked = yaml.safe_load(text), "${{ inputs.publish }}"
    assert workflow[True]["workflow_dispatch"]["inputs"]["publish"]["default"] is False  # "on"
    assert workflow["jobs"]["publish"]["if"] == asked
    uploads = [s for s in workflow["jobs"]["check"]["steps"] if "upload" in s.get("uses", "")]
    assert [step["if"] for step in uploads] == [asked]


@pytest.mark.parametrize(("target", "message"), [(".", "not empty"), ("tox.ini", "cannot write")])
def test_new_overwrites_nothing(suite, target, message):
    result = suite.porism("new", target)
    assert result.ret == 2
    assert message in result.stderr.str()
    assert not (suite.pytester.path / "claims").exists()


def test_list_runs_no_check(suite):
    suite.write("""
        fatal = Claim("p.fatal", title="Fatal", states="So.", source=Source("S", origin="derived"))
        brains = OutOfScope("p.brains", statement="Brains do it.", reason="It is empirical.")

        @fatal.check
        @pytest.mark.full_profile
        def test_fatal(numeric): os._exit(9)
    """)
    result = suite.porism("list")
    assert result.ret == 0
    result.stdout.fnmatch_lines(
        ["p.good*supported*Two", "p.fatal*-*Fatal", "p.brains*out of scope*It is empirical."]
    )
    assert not suite.reports.exists()
    assert "p.good" not in suite.porism("list", "--claim", "p.f*").stdout.str()
    assert "come with Porism" in suite.porism("list", "--claim", "lasso.*").stdout.str()


def test_list_shows_a_collection_error(suite):
    suite.write("import no_such_module")
    result = suite.porism("list")
    assert result.ret != 0
    assert "no_such_module" in result.stderr.str()


def test_list_shows_the_bundled_claims_elsewhere_and_writes_nothing(suite):
    before = set(suite.pytester.path.iterdir())
    result = suite.porism("list", "claims/abstraction")
    result.stdout.fnmatch_lines(["abstraction.*", "*that come with Porism*"])
    assert {path.name for path in set(suite.pytester.path.iterdir()) - before} == {
        "stdout",
        "stderr",
    }


def test_run_ignores_the_folders_own_setup_and_names_itself_in_rerun_commands(suite):
    suite.pytester.makeconftest("raise SystemExit('the wrong conftest')")
    suite.pytester.makeini("[pytest]\naddopts = --no-such-option")
    result = suite.porism("run", "claims/abstraction", "--claim", "*.neuron-bound-one-label")
    assert result.ret == 0
    page = (suite.reports / "partial" / "index.html").read_text(encoding="utf-8")
    assert "porism run --claim abstraction.neuron-bound-one-label" in page
    assert (suite.pytester.path / ".porism" / "pytest").is_dir()


def test_a_second_run_reuses_measured_cases_alone_and_says_so(suite):
    chosen = ["--claim", "depth.parity-circuits", "--claim", "depth.data-processing-binned"]

    def run(*options):
        result = suite.porism("run", *chosen, *options)
        assert result.ret == 0
        claims = [c for c in suite.ledger("partial")["claims"] if c["verdict"] != "not-run"]
        cases = [(claim["verdict"], case) for claim in claims for case in claim["checks"]]
        reused = {(verdict, case["kind"]) for verdict, case in cases if case.pop("reused")}
        page = (suite.reports / "partial" / "index.html").read_text(encoding="utf-8")
        for text in (page, result.stdout.str()):
            assert ("from an earlier run of the same source" in text) == bool(reused)
        return reused, [(verdict, case | {"seconds": 0}) for verdict, case in cases]

    (at_first, found), (then, again) = run(), run()
    assert (at_first, then, found) == (set(), {("derived", "exact")}, again)
    assert run("--claims-fresh")[0] == run("--claims-seed", "1")[0] == set()


def test_a_stored_certificate_counts_only_if_its_checker_accepts_it_again(suite):
    def run():
        assert suite.porism("run", "--claim", "sparse_nets.unp-not-uniform").ret == 0
        assert suite.porism("recheck", str(suite.reports / "partial")).ret == 0
        cases = [case for claim in suite.ledger("partial")["claims"] for case in claim["checks"]]
        return {c["reused"] for c in cases if any(e["certificate"] for e in c["evidence"])}

    assert (run(), run()) == ({False}, {True})
    for path in (suite.pytester.path / ".porism").glob("cases.*/*.json"):
        result = json.loads(json.loads(path.read_bytes())["result"])
        kinds = [json.loads(text)["kind"] for text in result["certificates"].values()]
        empty = {kind: json.dumps({"format": 1, "kind": kind}) for kind in kinds}
        result["certificates"] |= {file_name(*pair): pair[1] for pair in empty.items()}
        text = json.dumps(result)
        path.write_text(json.dumps({"checksum": digest(path.stem, text), "result": text}))
    assert run() == {False}


def test_only_the_suites_own_paths_are_rewritten(tmp_path):
    options = ["--claims-report", "claims", "--junitxml", "a.xml"]
    leaving_out = ["--ignore", "claims/abstraction", "--deselect", "claims/hierarchy"]
    arguments = _bundled.pytest_arguments([*options, *leaving_out], _bundled.Selection(), tmp_path)
    assert arguments[0] == str(SUITE / "claims")
    leaving_out[1] = str(SUITE / "claims" / "abstraction")
    assert arguments[-8:] == [*options, *leaving_out]


def test_run_with_a_path_of_ones_own_runs_that_alone_and_its_rerun_command_works(suite):
    suite.write('wrong = claim("wrong", expect="proved"); wrong.check(lambda: None)')
    suite.pytester.mkdir("claims")
    (suite.pytester.path / "test_suite.py").rename("claims/test_mine.py")
    result = suite.porism("run", "--claims-seed", "1", "claims/test_mine.py")
    result.stdout.fnmatch_lines(["collected 1 item*"])
    (rerun,) = {line.split("rerun:")[1] for line in result.outlines if "rerun:" in line}
    again = suite.porism(*rerun.split()[1:])
    again.stdout.fnmatch_lines(["not-run*p.wrong*"])
    assert suite.porism("run", "claims/test_mine.py", "claims/lasso").ret == 4


USED = "sparse_nets.gap-gadget"
COROLLARY = """
from fixtures import OWN
from porism import Claim, Source

mine = Claim("mine.corollary", title="Mine", states="So.", uses=["{used}"],
    source=Source("Notes", origin="derived"))

@mine.check
def test_mine(numeric):
    numeric.close("one", OWN, 1, atol=0)
"""


def test_a_suite_builds_on_a_bundled_claim_with_the_wheel_that_its_workflow_installs(
    started, tmp_path
):
    """Beside packages of its own that are named as the bundled suite's are."""
    project = started.reports.parent
    install = ["-m", "pip", "install", "-q", "--no-index", "--no-deps", "--no-compile"]
    subprocess.run(
        [sys.executable, *install, f"--target={tmp_path}", "-r", "requirements.txt"], check=True
    )
    (project / "fixtures.py").write_text("OWN = 1")
    (project / "claims" / "__init__.py").touch()
    (project / "claims" / "test_descent.py").write_text(COROLLARY.format(used=USED))
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    command = [sys.executable, "-m", "pytest", "--override-ini=addopts=", "-n", "1"]
    subprocess.run(command, env=environment, check=True)

    claims = {claim["id"]: claim for claim in started.ledger()["claims"]}
    assert set(claims) == {"mine.corollary", USED}.union(*(c["uses"] for c in claims.values()))
    assert claims[USED]["file"].startswith("claims/sparse_nets/")
    assert started.ledger()["whole"]
    assert (started.reports / "badges" / "mine.svg").exists()
