"""Two things of one statement are not printed alike."""

import re
from collections.abc import Iterator, Sequence

from porism.prover.syntax.latex import as_typed, template_of, tex
from porism.prover.syntax.letters import factors_of, look
from porism.prover.terms.core import Sort, Term, arity
from porism.prover.terms.definitions import Notion, notions
from porism.prover.terms.traversal import transform

_LARGEST = 30  # nodes, in a formula that one name could spell
_HEAD = re.compile(r"[^\W_]+?(?=_|\(|left\(|$)")  # of a template, before its arguments


def told_apart(parts: Sequence[Term]) -> list[Term]:
    """A variable that would pass for something else is set in typewriter letters, as typed."""
    _require_different_templates(notions(*parts))
    nodes: set[Term] = set()

    def noted(node: Term) -> Term:
        nodes.add(node.family if node.op == "apply" else node)
        return node

    for part in parts:
        transform(part, noted)
    mistaken = set(_mistaken(nodes))

    def rule(node: Term) -> Term:
        is_mistaken = (node.operator.is_variable or node.op == "apply") and node.name in mistaken
        return Term(node.op, node.args, as_typed(node.name), node.value) if is_mistaken else node

    return [transform(part, rule) if mistaken else part for part in parts]


def _mistaken(nodes: set[Term]) -> Iterator[str]:
    """The names of the variables that look like another term, a product, an entry or a function."""
    variables = {x: tex(x) for x in nodes if x.operator.is_variable}
    printed, letters = set(variables.values()), set(map(look, variables.values()))
    values: dict[str, list[Term]] = {}
    templates = {node.operator.latex for node in nodes}
    for node in nodes:
        if node.op == "definition":
            templates.add(template_of(Notion.of(node)))
        elif node.sort in (Sort.NUMBER, Sort.MATRIX, Sort.FAMILY) and node.size <= _LARGEST:
            values.setdefault(look(tex(node)), []).append(node)
    functions = {name[0] for text in templates if (name := _HEAD.match(look(text)))}
    indexed = {look(variables.get(t.args[0], "")) for t in nodes if t.op in ("at", "iterate")}
    for x, text in variables.items():
        head, _, indices = (seen := look(text)).partition("_")
        is_entry = head in indexed and all(i.isdigit() or i in letters for i in indices.split(","))
        is_taken = seen in functions if x.sort is Sort.FAMILY else is_entry
        # 1·x is printed as x, and is no other thing.
        others = (t for t in values.get(seen, ()) if x.name not in {y.name for y in t.free})
        if is_taken or any(others) or factors_of(text, printed - {text}):
            yield x.name


def _require_different_templates(defined: Sequence[Notion]) -> None:
    """Two may share a letter if their arguments tell them apart."""
    seen: dict[tuple[object, ...], str] = {}
    for notion in defined:
        kinds = ((x.sort, arity(x)) for x in notion.parameters[notion.implicit :])
        other = seen.setdefault((look(template_of(notion)), *kinds), notion.name)
        if other != notion.name:
            raise ValueError(f"{other} and {notion.name} are printed alike; change a latex=")
