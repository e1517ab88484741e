"""What a reviewer sends on: an anonymous report, and a counterexample that stands alone."""

import getpass
import html
import json
import socket
import subprocess
import sys

import pytest

from porism.checks.calculation import Calculation
from porism.plugin.scripts.checkers import checking
from tests.recheck.examples import EXAMPLES, example

PERSONAL = """
import getpass, socket
def secret(): return 2

note = "Ask Ada Quill (ada@quill.example) about the square root; see " + __file__
crash = claim("crash", note=note,
    source=Source("Notes", origin="derived", url="https://forge.example/aquill/review-17"))

@crash.check
def test_crash(numeric, measure):
    measure(secret)
    raise OSError(f"/srv/elsewhere/data.npz, as {getpass.getuser()} on {socket.gethostname()}")
"""

REFUTED = """
def refuted(name, **arguments):
    true = Control("true", holds=True, states=x**2 >= 0)
    plain = dict(formula=None, false_formulas={}, controls=[true], expect="refuted")
    return claim(name, **plain | arguments)

lam, n = sympy.Symbol("lambda", positive=True), sympy.Symbol("n")
rational = refuted("rational", states=lam / n < 1 + abs(x), domains={n: sympy.Naturals})
curved = refuted("curved", states=sympy.exp(lam) <= 1 + lam + lam**2, given=[lam < 3])
counted = refuted("counted", states=r"There are $\\formula$.", formula=2,
    controls=[Control("three", holds=True, formula=3)])

from porism.language import Family, Sum
i, p = sympy.Symbol("i"), Family("p", size=n)
typed = refuted("typed", states=Sum(p(i), (i, 1, n)) <= 10**6, domains={n: sympy.Naturals},
    controls=[Control("true", holds=True, states=Sum(p(i) ** 2, (i, 1, n)) >= 0)])

@typed.check
def test_a_typed(exact): exact.instance("two entries", at={p: [10**6, 7]})

@rational.check
def test_rational(symbolic): symbolic.prove()

@curved.check
def test_curved(symbolic): symbolic.prove()

@counted.check
def test_counted(exact, formula): exact.equal("the count", 3, formula, covers="instance")
"""

CALCULATED = """
def divisors(n):
    found = [k for k in range(1, n + 1) if n % k == 0]
    yield "the divisors", found
    yield "their number", len(found)

prime = claim("prime", states="Each $k^2 + k + 41$ is prime.", formula=None, false_formulas={},
    controls=[Control("39", holds=True, values={"k": 39})], expect="refuted")

@prime.check
def test_prime(exact, k=40):
    count = exact.calculation(divisors, n=k * k + k + 41, unsettled="that n has this form.")
    exact.equal("the count", count, 2, covers="instance")
"""


def python(*arguments):
    return subprocess.run([sys.executable, *arguments], capture_output=True, text=True)


def test_an_anonymous_report_names_no_path_person_remote_or_commit(suite):
    def git(*arguments):
        return subprocess.check_output(["git", *arguments], text=True).strip()

    def report():
        files = [path for path in suite.reports.rglob("*") if path.is_file()]
        return "".join(path.read_text(encoding="utf-8") for path in files)

    suite.write(PERSONAL)
    git("init", "-q")
    git("config", "user.name", "Ada Quill")
    git("config", "user.email", "ada@quill.example")
    git("remote", "add", "origin", "git@forge.example:aquill/review-17.git")
    git("add", "test_suite.py")
    git("commit", "-qm", "Review")
    telling = [str(suite.pytester.path), "test_suite", "/srv/elsewhere", "Ada Quill", "ada@quill"]
    telling += ["aquill/review-17", git("rev-parse", "--short=12", "HEAD")]
    telling += [f"as {getpass.getuser()} on", f"on {socket.gethostname()}"]

    suite.run()
    assert [word for word in telling if word not in report()] == telling[:1]
    verdicts = suite.verdicts()
    suite.run("--claims-anonymous")
    assert [word for word in telling if word in report()] == []
    assert suite.verdicts() == verdicts
    assert "the square root" in suite.claims()["crash"]["note"]


def test_counterexamples_come_as_paragraphs_and_scripts(suite):
    suite.write(REFUTED)
    assert suite.run().ret == 0
    folder = suite.reports / "counterexamples"
    assert sorted(path.name for path in folder.iterdir()) == [
        "p.curved.py",
        "p.rational.py",
        "p.typed.py",
    ]
    assert "p(1) = 1000000; p(2) = 7" in python("-I", "-S", folder / "p.typed.py").stdout
    assert "statement is false" in python("-I", "-S", folder / "p.rational.py").stdout
    curved = (folder / "p.curved.py").read_text(encoding="utf-8")
    assert "statement is false" in python("-c", curved).stdout
    assert "AssertionError" in python("-c", curved.replace("sympy.exp(lambda_)", "lambda_")).stderr

    page = html.unescape((suite.reports / "index.html").read_text(encoding="utf-8"))
    assert "There are $2$. For “the count”, exact arithmetic gives 3, where the statement" in page
    assert "from fractions import Fraction as Q\n" in page

    suite.write()
    suite.run()
    assert not folder.exists()


def test_a_calculation_is_sent_as_its_source_unless_the_report_is_anonymous(suite):
    suite.write(CALCULATED)
    assert suite.run().ret == 0
    script = suite.reports / "counterexamples" / "p.prime.py"
    assert python("-I", "-S", script).stdout.splitlines() == [
        "n = 1681",
        "the divisors: [1, 41, 1681]",
        "their number: 3",
        "What fails: the count",
        "It fails because it needs 3 = 2",
        "This script does not settle that n has this form.",
    ]
    at_a_prime = script.read_text(encoding="utf-8").replace("1681", "1601")
    assert "the statement holds" in python("-c", at_a_prime).stderr

    assert suite.run("--claims-anonymous").ret == 0
    assert not script.exists()
    assert "def divisors" not in (suite.reports / "index.html").read_text(encoding="utf-8")


def uses_a_global(n):
    yield "its text", json.dumps(n)


def uses_a_package(n):
    import numpy

    yield "its sign", numpy.sign(n)


def counts(n):
    yield from (("so far", k) for k in range(n))


@pytest.mark.parametrize(
    ("steps", "n", "message"),
    [
        (uses_a_global, 1, "import or define json inside it"),
        (uses_a_package, 1, "must stand alone, and it uses numpy"),
        (counts, 0, "yields nothing"),
        (counts, [0.5], "integers and fractions, not 0.5"),
        (abs, 1, "a function that yields"),
    ],
)
def test_a_calculation_that_could_not_be_sent_is_refused(steps, n, message):
    with pytest.raises((TypeError, ValueError), match=message):
        Calculation(steps, {"n": n}, "")


def test_a_script_with_its_checkers_needs_no_package_and_rejects_a_forgery(tmp_path):
    script = tmp_path / "script.py"
    documents = [example(kind) for kind in EXAMPLES]
    script.write_text(
        next(checking(list(map(json.dumps, documents)), "").texts()), encoding="utf-8"
    )
    assert python("-I", "-S", script).stdout.count("Established:") == len(documents)

    forged = example("psd-decomposition") | {"instance": {"matrix": [["2", "3"], ["3", "2"]]}}
    script.write_text(next(checking([json.dumps(forged)], "").texts()), encoding="utf-8")
    assert "Rejected" in python("-I", "-S", script).stderr
