"""TeX's spacing, fences and line breaks, which latex2mathml's flat rows leave to chance."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

ROWS = ("mrow", "mtd", "msqrt", "mstyle")
SCRIPTED = ("msub", "msup", "msubsup", "munder", "mover", "munderover")
TALL = ("mfrac", "mtable", "munder", "munderover")
OPENING, CLOSING, BARS = set("([{⟨⌊⌈"), set(")]}⟩⌋⌉"), set("|‖∥")
FENCES = OPENING | CLOSING | BARS
SIGNS = set("+−±∓")
RELATIONS = set("=<>≤≥≠≈∼≡∈⊂⊆⪯⪰≼≽→⇒⇔⟹⟺∧∨")
TIGHT = BARS | set("/.!∞∂∇⊤⊥∅…⋯")
OPERATORS = SIGNS | RELATIONS | OPENING | CLOSING | set(":;×·∗")
LOOKALIKES = {"~": "∼", "*": "∗"}

# Shorter formulas, in characters, are better moved to the next line whole.
UNBROKEN_LENGTH = 12
# Longer ones may overrun a line, so they are broken if they can be, and shrunk in print if not.
LINE_LENGTH = 45


def space_as_tex(root: Element) -> None:
    for element in root.iter():
        if element.tag in ("mi", "mo") and element.text:
            element.text = LOOKALIKES.get(element.text, element.text)
            element.tag = "mo" if element.text in OPERATORS else element.tag
        if element.tag == "mo" and (element.text in TIGHT or _is_word(element)):
            element.attrib |= {"lspace": "0", "rspace": "0"}
    for row in [element for element in root.iter() if element.tag in ROWS]:
        row[:] = list(_spaced(list(_with_sized_fences(list(row)))))


def width(element: Element) -> int:
    """Roughly, in characters."""
    parts = [width(part) for part in element]
    return len(element.text or "") + (max(parts, default=0) if element.tag in TALL else sum(parts))


def ungrouped(row: Element) -> Iterator[Element]:
    """A row's elements, with groups too long for a line dissolved, unless their fences grow."""
    for element in row:
        grows = any(_is_fence(part) and part.get("stretchy") != "false" for part in element)
        if element.tag == "mrow" and width(element) > LINE_LENGTH and not grows:
            yield from ungrouped(element)
        else:
            yield element


def break_points(row: Element) -> Iterator[int]:
    """The positions in a row, after a relation, sign or wide space, at which a line may end."""
    length = depth = 0
    for index, element in enumerate(row[:-1]):
        length += len("".join(element.itertext()))
        symbol = element.text if element.tag == "mo" else None
        depth += (symbol in OPENING) - (symbol in CLOSING)
        binary = symbol in SIGNS | RELATIONS | {",", ";"} and element.get("form") != "prefix"
        quad = element.tag == "mspace" and element.get("width") in ("1em", "2em")
        if quad or (binary and length >= UNBROKEN_LENGTH * (2 if depth > 0 else 1)):
            if binary:
                element.set("form", "infix")
            length = 0
            yield index + 1


def _with_sized_fences(row: list[Element]) -> Iterator[Element]:
    """A fence grows around a matrix or binomial coefficient, or if asked to around a tall row.

    Browsers pad a fence that may grow, and stretch it to the tallest thing in its row.
    """
    tall = any(part.tag in TALL for element in row for part in element.iter())
    while row:
        if len(row) > 2 and _is_fence(row[0]) and _is_stack(row[1]) and _is_fence(row[2]):
            group = Element("mrow")
            group.extend(row[:3])
            group[0].attrib, group[2].attrib, row = {}, {}, row[3:]
            yield group
            continue
        element = row.pop(0)
        base = _base(element)
        if (_is_fence(base) or base.text == "/") and not base.get("minsize"):
            if not (tall and base.attrib.pop("stretchy", "") == "true"):
                base.set("stretchy", "false")
            if base.text in OPENING | CLOSING:
                base.attrib.pop("form", None)  # which these imply
        yield element


def _spaced(row: list[Element]) -> Iterator[Element]:
    for before, element in zip([None, *row], row, strict=False):
        if element.tag == "mo" and element.text in SIGNS and not _ends_operand(before):
            element.set("form", "prefix")
        if before is not None and _needs_thin_space(before, element):
            yield Element("mspace", width=".17em")
        yield element


def _needs_thin_space(left: Element, right: Element) -> bool:
    """Function names stand apart from their neighbours: 2 log x, but log(x)."""
    if _is_word(_base(right)):
        return _ends_operand(left) and left.text not in BARS and left.tag != "mspace"
    first = next((leaf for leaf in right.iter() if leaf.text), None)
    return _is_word(_base(left)) and first is not None and first.tag in ("mi", "mn")


def _ends_operand(element: Element | None) -> bool:
    if element is None:
        return False
    base = _base(element)
    return base.tag != "mo" or base.text in CLOSING | TIGHT - {"/"}


def _base(element: Element) -> Element:
    return _base(element[0]) if element.tag in SCRIPTED else element


def _is_fence(element: Element) -> bool:
    return element.tag == "mo" and element.text in FENCES


def _is_stack(element: Element) -> bool:
    return element.tag == "mtable" or element.get("linethickness") == "0"


def _is_word(element: Element) -> bool:
    text = element.text or ""
    return element.tag in ("mi", "mo") and len(text) > 1 and text[0].isalpha()
