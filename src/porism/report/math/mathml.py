"""LaTeX to MathML that is safe to embed and means the same in every browser."""

import re
import unicodedata
from collections.abc import Mapping
from itertools import pairwise
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element
from markupsafe import Markup

from porism.report.math.latex import Untypesettable, prepare
from porism.report.math.spacing import LINE_LENGTH, break_points, space_as_tex, ungrouped, width

ARITY = {
    **dict.fromkeys(("mfrac", "mroot", "msub", "msup", "munder", "mover"), 2),
    **dict.fromkeys(("msubsup", "munderover"), 3),
}
# Nothing that links, loads or styles: \href, \style and \class lose their effect.
ATTRIBUTES = {
    *("accent", "accentunder", "columnalign", "depth", "displaystyle", "form", "height"),
    *("largeop", "linethickness", "lspace", "maxsize", "minsize", "movablelimits", "notation"),
    *("rspace", "scriptlevel", "stretchy", "voffset", "width"),
}
# Unicode's names for the alphabets, in the mathematical block and among the letterlike symbols.
ALPHABETS = {
    "bold": ("MATHEMATICAL BOLD",),
    "bold-italic": ("MATHEMATICAL BOLD ITALIC", "MATHEMATICAL BOLD"),
    "double-struck": ("MATHEMATICAL DOUBLE-STRUCK", "DOUBLE-STRUCK"),
    "fraktur": ("MATHEMATICAL FRAKTUR", "BLACK-LETTER"),
    "italic": ("MATHEMATICAL ITALIC",),
    "monospace": ("MATHEMATICAL MONOSPACE",),
    "sans-serif": ("MATHEMATICAL SANS-SERIF",),
    "script": ("MATHEMATICAL SCRIPT", "SCRIPT"),
}


def typeset(latex: str, macros: Mapping[str, str], *, display: bool = False) -> Markup:
    """One `<math>` element for each stretch between possible line breaks.

    Browsers break no line inside one, so a long formula would run off a phone's screen.
    """
    row = _parse(prepare(latex, macros), display)
    for element in row.iter():
        _clean(element)
    _flatten(row)
    space_as_tex(row)
    row[:] = list(ungrouped(row))
    style = {"displaystyle": "true"} if display else {}
    cuts = [0, *break_points(row), len(row)]
    pieces = []
    for start, stop in pairwise(cuts):
        piece = Element("math", style)
        piece.extend(row[start:stop])
        if width(piece) > LINE_LENGTH:
            piece.set("style", f"--width:{width(piece)}")
        pieces.append(tostring(piece, encoding="unicode"))
    return Markup("<wbr>".join(pieces))


def _parse(latex: str, display: bool) -> Element:
    # The tree, because the library's own serialiser leaves text unescaped.
    try:
        return convert_to_element(latex, display="block" if display else "inline")[0]
    except Exception as error:  # its errors share no base class, and include StopIteration
        words = re.findall("[A-Z][a-z]+", type(error).__name__.removesuffix("Error"))
        ours = type(error).__module__.startswith("latex2mathml")
        raise Untypesettable(" ".join(words).lower() if ours else "it is incomplete") from error


def _clean(element: Element) -> None:
    if len(element) != ARITY.get(element.tag, len(element)):
        raise Untypesettable("a fraction, root or script lacks an argument")
    text = re.sub("&#x([0-9A-Fa-f]{1,5});", lambda code: chr(int(code[1], 16)), element.text or "")
    if command := re.search(r"\\[a-zA-Z]+", text):
        raise Untypesettable(f"unknown command {command[0]}")
    if re.search("[\ud800-\udfff]", text):
        raise Untypesettable("it names a code point that is no character")
    if element.tag == "mtext":
        text = re.sub(r"\\([_%&#$])", r"\1", text)

    # Of mathvariant, browsers promise only "normal"; the other alphabets have their own letters.
    variant = element.get("mathvariant", "")
    element.text = "".join(_in_alphabet(letter, variant) for letter in text)
    element.attrib = {name: value for name, value in element.items() if name in ATTRIBUTES}
    if element.tag == "mi" and (variant == "normal" or re.fullmatch("[Α-Ω]", element.text)):
        element.set("mathvariant", "normal")


def _in_alphabet(letter: str, variant: str) -> str:
    name = re.sub("LATIN |GREEK |LETTER |LUNATE ", "", unicodedata.name(letter, ""))
    for alphabet in ALPHABETS.get(variant, ()):
        try:
            return unicodedata.lookup(f"{alphabet} {name}")
        except KeyError:
            continue
    return letter


def _flatten(parent: Element) -> None:
    """Drop rows that hold one element, which are a third of the markup."""
    for index, child in enumerate(parent):
        _flatten(child)
        if child.tag == "mrow" and len(child) == 1 and child[0].tag != "mo":
            parent[index] = child[0]
