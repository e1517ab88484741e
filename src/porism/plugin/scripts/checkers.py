"""The program for a counterexample that rests on certificates. It quotes their checkers."""

import json
import re
from collections.abc import Sequence
from pathlib import Path

from porism.plugin.scripts.program import Program
from porism.recheck import certificate, kinds

PACKAGE = "checker"


def checking(certificates: Sequence[str], failure: str) -> Program:
    """It verifies the certificates, prints what each establishes, and confirms nothing else."""
    files = {path for text in certificates for path in _files_of(json.loads(text)["kind"])}
    sources = "".join(f"{path.name!r}: {_source(path)},\n" for path in sorted(files))
    documents = "".join(f"    {text.strip()!r},\n" for text in certificates)
    return Program(
        quoted=[f"CHECKER = {{\n{sources}}}", f"CERTIFICATES = [\n{documents}]"],
        steps=f"established({PACKAGE!r}, CHECKER, CERTIFICATES)",
        remarks=[f"What fails, as the check computed it from these: {failure}"],
    )


def _files_of(kind: str) -> set[Path]:
    folder = Path(kinds.__file__).parent
    pending, found = ["__init__", certificate.checker_for(kind).__name__.rpartition(".")[2]], set()
    while pending:
        if (path := folder / f"{pending.pop()}.py") not in found and path.exists():
            found.add(path)
            imports = rf"{re.escape(kinds.__name__)}(?:\.(\w+)| import (\([^)]*|.*))"
            for module, names in re.findall(imports, path.read_text(encoding="utf-8")):
                pending += [module, *re.findall(r"\b[a-z_]+\b", names)]
    return found


def _source(path: Path) -> str:
    """As a literal that can still be read."""
    source = path.read_text(encoding="utf-8").replace(kinds.__name__, PACKAGE)
    return repr(source) if "'''" in source else f"r'''{source}'''"
