"""Turn what was collected into the plan of a run: every claim with every case that it declares.

The controller of a parallel run collects nothing, so it reads the plan from the run's directory.
"""

import inspect
import os
import textwrap
from collections.abc import Iterable, Mapping
from fnmatch import fnmatchcase
from typing import Any

import pytest

from porism.declare.claim import CHECK_ATTRIBUTE, Check, Claim, Declaration, declaration_of
from porism.ledger.evidence import Kind
from porism.ledger.records import Case, ClaimRecord, Ledger, Notion, OutOfScope, Paper
from porism.plugin import mistakes, reusing, transport
from porism.plugin.automatic import Attack, AutomaticCase, CoqProof
from porism.plugin.cases import claim_of, parameters_of
from porism.plugin.options import FULL_PROFILE, run_of
from porism.plugin.runner import Runner
from porism.plugin.signatures import values_of

Cases = Mapping[Check, Mapping[str, pytest.Function]]  # by node id
Automatic = Mapping[Declaration, Mapping[str, AutomaticCase]]  # by the name of the check


def begin(
    config: pytest.Config,
    declared: list[object],
    collected: list[pytest.Item],
    selected: list[pytest.Item],
    lost: list[str],
) -> None:
    """Narrow `selected` to the profile and to --claim, publish the plan and install the runner."""
    cases: dict[Check, dict[str, pytest.Function]] = {}
    automatic: dict[Declaration, dict[str, AutomaticCase]] = {}
    for item in [*collected, *selected]:  # a file named twice is collected twice; the last runs
        if isinstance(item, AutomaticCase):
            automatic.setdefault(item.porism_claim, {})[item.check] = item
        elif isinstance(item, pytest.Function) and hasattr(item.function, CHECK_ATTRIBUTE):
            cases.setdefault(getattr(item.function, CHECK_ATTRIBUTE), {})[item.nodeid] = item
    named = [declaration_of(obj) for obj in declared if isinstance(obj, Claim)]
    found = sorted(
        dict.fromkeys([*named, *(check.claim for check in cases)]), key=lambda c: (c.path, c.line)
    )
    claims = {claim.id: claim for claim in found}
    out_of_scope = list(dict.fromkeys(obj for obj in declared if isinstance(obj, OutOfScope)))

    run, globs = run_of(config), config.getoption("claim")
    all_collected = not run.narrowed_by and not lost
    errors = [
        *mistakes.in_ids(found, out_of_scope),
        *mistakes.in_statements(found),
        *mistakes.in_uses(claims, all_collected=all_collected),
        *mistakes.in_globs(globs, claims),
        *(error for claim in found for error in mistakes.in_controls(claim, cases)),
    ]
    if errors:
        # A collection error, because an exception here would crash an xdist worker.
        report = pytest.CollectReport("claims", "failed", "\n".join(errors), [])
        config.hook.pytest_collectreport(report=report)
        selected.clear()
        return

    outside = _outside_profile(config, cases, automatic)
    _deselect(config, selected, outside, _with_premises(globs, claims) if globs else None)
    _restore_attacks(selected, automatic)
    running = set(selected)
    papers = {obj.key: obj for obj in declared if isinstance(obj, Paper)}
    plan = Ledger(
        profile=config.getoption("claims_profile"),
        seed=config.getoption("claims_seed"),
        partial_because=[*(f"narrowed by {option}" for option in run.narrowed_by), *lost],
        papers=[papers[key] for key in sorted(papers)],
        out_of_scope=sorted(out_of_scope, key=lambda entry: entry.id),
        claims=[
            record(config, claim, cases, automatic.get(claim, {}), running, outside)
            for claim in found
        ],
    )
    transport.write_plan(plan, run.directory)
    if reuse := (reusing.Reuse(config) if reusing.applies_to(config) else None):
        config.pluginmanager.register(reuse, "porism-reuse")
    config.pluginmanager.register(Runner(config, reuse), "porism-runner")


def _with_premises(globs: Iterable[str], claims: Mapping[str, Declaration]) -> set[str]:
    wanted: set[str] = set()
    pending = [name for name in claims if any(fnmatchcase(name, glob) for glob in globs)]
    while pending:
        name = pending.pop()
        if name in claims and name not in wanted:
            wanted.add(name)
            pending += claims[name].uses
    return wanted


def _outside_profile(config: pytest.Config, cases: Cases, automatic: Automatic) -> set[str]:
    """The node ids that only the full profile runs. An attack goes with its claim."""
    if config.getoption("claims_profile") == "full":
        return set()
    items = [item for same in cases.values() for item in same.values()]
    outside = {item.nodeid for item in items if item.get_closest_marker(FULL_PROFILE)}
    for claim, added in automatic.items():
        own = {nodeid for check in claim.checks for nodeid in cases.get(check, ())}
        if own and own <= outside and CoqProof.check not in added:
            outside |= {item.nodeid for item in added.values()}
    return outside


def _deselect(
    config: pytest.Config, items: list[pytest.Item], outside: set[str], wanted: set[str] | None
) -> None:
    def runs(item: pytest.Item) -> bool:
        if (claim := claim_of(item)) is None:
            return wanted is None
        return item.nodeid not in outside and (wanted is None or claim.id in wanted)

    if dropped := [item for item in items if not runs(item)]:
        config.hook.pytest_deselected(items=dropped)
        items[:] = filter(runs, items)


def _restore_attacks(items: list[pytest.Item], automatic: Automatic) -> None:
    """However a claim's checks were selected, it is attacked."""
    pending = {claim: added.get(Attack.check) for claim, added in automatic.items()}
    present, restored = {item.nodeid for item in items}, []
    for item in items:
        claim = claim_of(item)
        attack = None if claim is None else pending.pop(claim, None)
        restored += [item] if attack is None or attack.nodeid in present else [attack, item]
    items[:] = restored


def _owned_parameters(item: pytest.Function) -> str:
    """For a check that several classes inherit, or several files import."""
    return "-".join(filter(None, (item.listchain()[-2].name, parameters_of(item))))


def record(
    config: pytest.Config,
    claim: Declaration,
    cases: Cases,
    automatic: Mapping[str, AutomaticCase],
    running: set[pytest.Item],
    outside: set[str],
) -> ClaimRecord:
    def planned_case(item: pytest.Item, **fields: Any) -> Case:
        left_out = "only in the full profile" if item.nodeid in outside else "deselected"
        return Case(
            nodeid=item.nodeid,
            in_profile=item.nodeid not in outside,
            selected=item in running,
            reason="the run ended before it reported" if item in running else left_out,
            **fields,
        )

    file = os.path.relpath(claim.path, config.rootpath).replace(os.sep, "/")
    planned = []
    for check in claim.checks:
        if check not in cases:
            reason = "pytest did not collect it: its name must start with test_ and be unique"
            nodeid = f"{file}::{check.name}#uncollected"
            planned.append(Case(nodeid=nodeid, check=check.name, kind=Kind.SYMBOLIC, reason=reason))
        items = list(cases.get(check, {}).values())
        is_shared = len({item.nodeid.partition("[")[0] for item in items}) > 1
        planned += [
            planned_case(
                item,
                check=check.name,
                parameters=_owned_parameters(item) if is_shared else parameters_of(item),
                values=values_of(item),
                description=inspect.getdoc(item.function) or "",
                kind=next((k for k in Kind if k.value in item.fixturenames), Kind.SYMBOLIC),
            )
            for item in items
        ]
    planned += [
        planned_case(
            added, check=name, description=added.description, kind=Kind.SYMBOLIC, automatic=True
        )
        for name, added in automatic.items()
    ]
    statement, hypotheses = claim.statement.as_prose
    return ClaimRecord(
        id=claim.id,
        title=claim.title,
        statement=statement,
        formal=claim.statement.is_formal,
        hypotheses=hypotheses,
        definitions=[
            Notion(name=name, latex=latex, words=words)
            for name, latex, words in claim.statement.definitions
        ],
        has_coq_proof=CoqProof.check in automatic,
        form=claim.statement.form,
        original=claim.original,
        note=claim.note,
        headline=claim.headline,
        question=claim.question,
        limited_by=list(claim.limited_by),
        source=claim.source,
        label=claim.label,
        file=file,
        line=claim.line,
        uses=list(claim.uses),
        lemmas=list(dict.fromkeys(lemma.claim for lemma in claim.lemmas if lemma.claim)),
        expected=claim.expect,
        checks=planned,
        code={c.name: _source(cases[c]) for c in claim.checks if c in cases},
    )


def _source(items: Mapping[str, pytest.Function]) -> str:
    try:
        return textwrap.dedent(inspect.getsource(next(iter(items.values())).function))
    except OSError:  # its file is gone, or it never had one
        return ""
