"""LaTeX to MathML that is safe to embed and means the same in every browser."""

import re
import unicodedata
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, tostring

from latex2mathml.converter import convert_to_element
from markupsafe import Markup

from porism.report.math.latex import Untypesettable, prepare
from porism.report.math.lines import breakable
from porism.report.math.spacing import is_sign, space_as_tex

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


class Link(NamedTuple):
    r"""Where the symbol in `\class{n}{...}` leads, if this is link number n of the formula."""

    address: str
    hint: str


def typeset(
    latex: str, macros: Mapping[str, str], *, display: bool = False, links: tuple[Link, ...] = ()
) -> Markup:
    row = _parse(prepare(latex, macros), display)
    by_class = {str(number): link for number, link in enumerate(links)}
    marked = [
        (part, by_class[name]) for part in row.iter() if (name := part.get("class")) in by_class
    ]
    for element in row.iter():
        _clean(element)
    _flatten(row)
    space_as_tex(row, display)
    pieces = breakable(list(row), display)
    for part, link in marked:
        _link(next((leaf for leaf in part.iter() if leaf.text), Element("mi")), link)
    return Markup("<wbr>".join(tostring(piece, encoding="unicode") for piece in pieces))


def _link(leaf: Element, link: Link) -> None:
    """MathML has no links, but its letters may hold HTML, where none turns italic by itself."""
    text = leaf.text or ""
    if leaf.tag == "mi" and len(text) == 1 and leaf.get("mathvariant") != "normal":
        text = "ℎ" if text == "h" else _in_alphabet(text, "italic")
    leaf.text = None
    SubElement(leaf, "a", href=link.address, title=link.hint).text = text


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
    # Of mathvariant, browsers promise only "normal"; the other alphabets have their own letters.
    variant = element.get("mathvariant", "")
    element.text = _letters(element.text or "", element.tag, variant)
    element.attrib = {name: value for name, value in element.items() if name in ATTRIBUTES}
    is_capital_greek = len(element.text) == 1 and "Α" <= element.text <= "Ω"
    if element.tag == "mi" and (variant == "normal" or is_capital_greek):
        element.set("mathvariant", "normal")


@lru_cache(maxsize=4096)
def _letters(written: str, tag: str, variant: str) -> str:
    text = re.sub("&#x([0-9A-Fa-f]{1,5});", lambda code: chr(int(code[1], 16)), written)
    if command := re.search(r"\\[a-zA-Z]+", text):
        raise Untypesettable(f"unknown command {command[0]}")
    if re.search("[\ud800-\udfff]", text):
        raise Untypesettable("it names a code point that is no character")
    if tag == "mtext":
        text = re.sub(r"\\([_%&#$])", r"\1", text)
    return "".join(_in_alphabet(letter, variant) for letter in text)


def _in_alphabet(letter: str, variant: str) -> str:
    name = re.sub("LATIN |GREEK |LETTER |LUNATE ", "", unicodedata.name(letter, ""))
    for alphabet in ALPHABETS.get(variant, ()):
        try:
            return unicodedata.lookup(f"{alphabet} {name}")
        except KeyError:
            continue
    return letter


def _flatten(parent: Element) -> None:
    """Drop rows that hold one element, which are a third of the markup, and join upright words."""
    for index, child in enumerate(parent):
        _flatten(child)
        letters = [part.text or "" for part in child if part.get("mathvariant") == "normal"]
        if child.tag == "mrow" and len(child) == len(letters) > 1 and "".join(letters).isascii():
            child[0].text = "".join(letters)
            del child[0].attrib["mathvariant"], child[1:]
        if child.tag == "mrow" and len(child) == 1 and not is_sign(child[0]):
            parent[index] = child[0]
