import errno
import itertools
import os

import pytest

from porism.files import Shelf
from porism.ledger.storage import load
from porism.report.math.memory import Formulas
from porism.report.page import render
from porism.report.publish import TypesettingWarning, publish
from porism.report.staging import LOCK, InTheWay
from tests.report.ledgers import every_verdict, ledger, proved


def contents(folder):
    files = filter(lambda path: path.is_file() and path.name != LOCK, folder.rglob("*"))
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_kept_formulas_give_the_same_page_without_typesetting(tmp_path, monkeypatch):
    shelf = Shelf(tmp_path, "formulas")
    page = render(every_verdict(), formulas=shelf)
    assert "<math" in page.html
    with monkeypatch.context() as patch:
        patch.setattr("porism.report.math.mathml.space_as_tex", None)
        assert render(every_verdict(), formulas=shelf) == page
    (entry,) = tmp_path.glob(".porism/formulas/*")
    entry.write_bytes(entry.read_bytes()[:50])
    assert render(every_verdict(), formulas=shelf) == page


def test_a_kept_formula_is_set_again_when_a_macro_changes(tmp_path):
    def typeset(body):
        formulas = Formulas(Shelf(tmp_path, "formulas"))
        markup = formulas.typeset(r"\loss", {r"\loss": body}, False)
        formulas.keep()
        return markup

    assert ">L<" in typeset("L")
    assert ">R<" in typeset("R")


def test_it_writes_every_file(tmp_path):
    publish(every_verdict(), {"a.json": "π\n"}, tmp_path / "new" / "reports", badges=True)
    written = contents(tmp_path / "new" / "reports")
    badges = itertools.product(("claims", "descent", "scaling"), ("svg", "json"))
    assert set(written) == {
        *("claims.json", "index.html", "summary.md", "certificates/a.json", ".porism-files"),
        *(f"badges/{stem}.{suffix}" for stem, suffix in badges),
    }
    assert written["certificates/a.json"] == "π\n".encode()
    assert load(tmp_path / "new" / "reports" / "claims.json") == every_verdict()


def test_stale_files_of_ours_go_and_others_stay(tmp_path):
    publish(ledger(proved("old.a")), {"old.json": "{}"}, tmp_path, badges=True)
    foreign = {"notes.txt", "badges/coverage.svg", "certificates/mine.json", "partial/index.html"}
    for name in foreign:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("kept")
    publish(ledger(proved("new.a")), {"new.json": "{}"}, tmp_path, badges=True)
    written = contents(tmp_path)
    assert not [name for name in written if "old" in name]
    assert {name for name, content in written.items() if content == b"kept"} == foreign


def test_a_run_without_badges_leaves_the_committed_ones(tmp_path):
    publish(ledger(proved("old.a")), {}, tmp_path, badges=True)
    before = contents(tmp_path / "badges")
    publish(every_verdict(), {}, tmp_path, badges=False)
    assert contents(tmp_path / "badges") == before


@pytest.mark.parametrize("files_that_fit", [0, 3, 8])
def test_a_full_disk_leaves_the_last_report_whole(tmp_path, monkeypatch, files_that_fit):
    publish(ledger(proved("old.a")), {"old.json": "{}"}, tmp_path, badges=True)
    before, written = contents(tmp_path), itertools.count()

    def fsync(descriptor):
        if next(written) == files_that_fit:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(OSError, match="No space"):
        publish(ledger(proved("new.a")), {"new.json": "{}"}, tmp_path, badges=True)
    assert contents(tmp_path) == before


def test_a_certificate_cannot_be_written_outside_its_folder(tmp_path):
    with pytest.raises(ValueError, match="cannot be named"):
        publish(ledger(), {"../a.json": "{}"}, tmp_path, badges=False)


def test_bad_latex_warns_with_the_name_of_the_claim(tmp_path):
    with pytest.warns(TypesettingWarning, match=r"a\.typo: .*unknown command \\alhpa"):
        publish(ledger(proved("a.typo", title=r"$\alhpa<1$")), {}, tmp_path, badges=False)
    assert r">\alhpa&lt;1</code>" in (tmp_path / "index.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("earlier_report", [False, True])
@pytest.mark.parametrize(
    "name",
    [
        *("summary.md", "index.html", "claims.json", "certificates/a.json", "formal/check"),
        *("badges/claims.svg", "badges/claims.json"),
    ],
)
def test_no_file_of_others_is_overwritten(tmp_path, name, earlier_report):
    def write():
        extra = {"formal/check": "#!/bin/sh"}
        publish(ledger(proved("a.x")), {"a.json": "{}"}, tmp_path, badges=True, attachments=extra)

    if earlier_report:
        write()
        assert os.access(tmp_path / "formal" / "check", os.X_OK)
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("the only copy")
    before = contents(tmp_path)
    with pytest.raises(InTheWay, match=name):
        write()
    assert contents(tmp_path) == before


def test_a_file_of_ours_that_was_edited_is_not_deleted(tmp_path):
    publish(ledger(proved("a.x")), {}, tmp_path, badges=False, scripts={"a.x": "print(1)"})
    (tmp_path / "counterexamples" / "a.x.py").write_text("print('my version')")
    publish(ledger(proved("a.x")), {}, tmp_path, badges=False)
    assert "counterexamples/a.x.py" in contents(tmp_path)


def test_committed_badges_are_known_without_the_manifest(tmp_path):
    publish(ledger(proved("old.a")), {}, tmp_path / "first", badges=True)
    (tmp_path / "first" / "badges").rename(tmp_path / "badges")
    publish(every_verdict(), {}, tmp_path, badges=True)
    assert "old.svg" not in contents(tmp_path / "badges")


def test_a_report_of_the_first_release_is_replaced(tmp_path):
    publish(ledger(proved("old.a")), {"old.json": "{}"}, tmp_path, badges=False)
    (tmp_path / ".porism-files").unlink()
    (tmp_path / ".certificates").write_text("old.json\n")
    publish(every_verdict(), {}, tmp_path, badges=False)
    assert set(contents(tmp_path)) == {"claims.json", "index.html", "summary.md", ".porism-files"}
