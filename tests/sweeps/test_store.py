import json
import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import grimp
import pytest

from porism import _suite
from porism.sweeps.trees import Trees

ALL = list(range(6))


def test_an_interrupted_sweep_resumes_and_the_report_says_so(lab):
    (lab.root / "die-at-4").touch()
    assert lab.suite.run().ret != 0
    lab.calls()
    assert lab.computed() == [4, 5]
    assert lab.suite.ledger()["measurements"] == [{"name": "lab.square", "points": 6, "reused": 4}]
    resumed = lab.numbers()
    assert lab.computed("--claims-fresh") == ALL
    assert lab.numbers() == resumed


def test_what_a_point_depends_on_recomputes_it(lab, monkeypatch):
    lab.computed()
    lab.edit("unrelated.py", "FACTOR = 5")
    assert lab.computed() == []
    lab.edit("toolbox/scale.py", "FACTOR = 2")
    assert lab.computed() == ALL
    lab.edit("offset.txt", "1")
    assert lab.computed() == ALL
    lab.edit("toolbox/losses", "a new file, which no source names")
    assert lab.computed() == ALL
    assert lab.computed("--claims-seed", "1") == ALL
    monkeypatch.setenv("CI", "true")
    assert lab.computed() == ALL


def test_damaged_entries_are_recomputed(lab):
    lab.computed()
    intact = lab.numbers()
    entries = sorted((lab.root / ".porism" / "lab.square").iterdir())
    altered = json.loads(entries[0].read_text())
    altered["result"] = altered["result"].replace('"value": ', '"value": 1')
    entries[0].write_text(json.dumps(altered))
    entries[1].write_bytes(entries[1].read_bytes()[:40])
    entries[2].write_bytes(b"\x80\x04 a pickle")
    entries[3].write_bytes(entries[4].read_bytes())  # sound, but another point's
    assert len(lab.computed()) == 4
    assert lab.numbers() == intact


def test_two_runs_at_once_leave_a_sound_store(lab):
    command, slow = [sys.executable, "-m", "pytest", "-q"], os.environ | {"PAUSE": "0.2"}
    runs = [subprocess.Popen(command, env=slow, stdout=subprocess.DEVNULL) for _ in range(2)]
    assert [run.wait(timeout=300) for run in runs] == [0, 0]
    lab.calls()
    assert lab.computed() == []


def test_a_store_that_cannot_be_written_costs_only_a_warning(lab):
    (lab.root / ".porism").write_text("in the way")
    result = lab.suite.run()
    result.assert_outcomes(passed=2)
    result.stdout.fnmatch_lines(["*lab.square is not kept for later runs*"])


def test_long_sweeps_show_progress(lab, mode, monkeypatch):
    monkeypatch.setenv("PAUSE", "0.1")
    lab.edit(
        "conftest.py", "from porism.sweeps import progress\nprogress.SECONDS_BETWEEN_LINES = 0.03"
    )
    lab.suite.run(*mode).stderr.fnmatch_lines(["lab.square: ? of 6 points, about 0:00:* left"])


def test_nothing_is_kept_after_an_edit_during_the_run(lab):
    lab.edit("conftest.py", "import pathlib\npathlib.Path('offset.txt').write_text('0')")
    assert lab.computed() == ALL
    assert not (lab.root / ".porism" / "lab.square").exists()


def test_nothing_is_reused_unless_the_suite_asks(lab):
    lab.suite.pytester.makeini("[pytest]")
    assert lab.computed() == lab.computed() == ALL
    assert not (lab.root / ".porism" / "lab.square").exists()


def test_a_whole_project_can_be_named_though_each_run_writes_into_it(lab):
    project = lab.suite.pytester.mkdir("project")
    for name in ("lab.py", "offset.txt", "toolbox", "test_suite.py"):
        (lab.root / name).rename(project / name)
    (project / "pytest.ini").write_text("[pytest]\nclaims_reuse = .")
    assert lab.computed("project") == ALL
    assert lab.computed("project") == []


def test_a_misspelt_tree_is_an_error(lab):
    lab.suite.pytester.makeini("[pytest]\nclaims_reuse = lab.py toolbx")
    lab.suite.run().stdout.fnmatch_lines(["*claims_reuse names *toolbx, which does not exist*"])


@pytest.mark.parametrize("paper", _suite.papers())
def test_a_bundled_paper_imports_nothing_beyond_its_trees(paper):
    """Or an edit there would leave its stored measurements in use."""
    graph = grimp.build_graph("fixtures", "porism", "claims", exclude_type_checking_imports=True)
    needed = graph.find_upstream_modules(f"fixtures.{paper}", as_package=True)
    (trees,) = [Trees(roots) for roots in _suite.trees() if roots[0].name == paper]
    assert [name for name in needed if not trees.holds(Path(find_spec(name).origin))] == []

    needed = graph.find_upstream_modules(f"claims.{paper}", as_package=True)
    (trees,) = [Trees(roots) for roots in _suite.sources() if roots[0].name == paper]
    assert [name for name in needed if not trees.holds(Path(find_spec(name).origin))] == []


PICTURE = """
import os

def line(figure, heights):
    with open(os.environ["CALLS"], "a") as calls:
        print(0, 0, file=calls)
    figure.subplots().plot(heights() if callable(heights) else heights)
"""
PLOTTED = """
import os
from toolbox.pictures import line

swept = claim("swept")

@swept.check
def test_swept(numeric, formula, plot):
    numeric.close("two", 2, formula, atol=0)
    heights = [0, int(os.environ.get("HEIGHT", 1))]
    plot("from plain data", line, heights)
    plot("from a function, which no key can name", line, lambda: heights)
"""


def test_a_figure_is_drawn_again_unless_its_code_and_data_are_the_same(lab, monkeypatch):
    def drawings():
        count = len(lab.computed())
        plain, other = lab.suite.claims()["swept"]["checks"][0]["figures"]
        assert plain["svg"] == other["svg"]
        return count

    lab.suite.write(PLOTTED)
    lab.edit("toolbox/pictures.py", PICTURE)
    assert [drawings(), drawings()] == [2, 1]
    monkeypatch.setenv("HEIGHT", "5")
    assert drawings() == 2
    lab.edit("toolbox/pictures.py", PICTURE.replace(".plot(", ".stairs("))
    assert drawings() == 2
