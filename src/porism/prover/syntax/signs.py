"""The characters of a pasted formula, and the commonest commands of LaTeX, in plain signs."""

import re
import unicodedata
from itertools import groupby

_SIGNS = {
    "-": "\N{MINUS SIGN}\N{EN DASH}\N{EM DASH}\N{HYPHEN}\N{NON-BREAKING HYPHEN}\N{FIGURE DASH}",
    "*": "\N{MULTIPLICATION SIGN}\N{MIDDLE DOT}\N{DOT OPERATOR}\N{ASTERISK OPERATOR}∙•",
    "/": "\N{DIVISION SIGN}\N{DIVISION SLASH}\N{FRACTION SLASH}",
    "^": "\N{MODIFIER LETTER CIRCUMFLEX ACCENT}",
    "|": "\N{DIVIDES}",
    "‖": "\N{PARALLEL TO}",
    "⟨": "\N{LEFT ANGLE BRACKET}",
    "⟩": "\N{RIGHT ANGLE BRACKET}",
    "∈": "\N{SMALL ELEMENT OF}",
    "⇒": "⟹",
    "⇔": "⟺",
    "<=": "≤≦⩽⪯≼",
    ">=": "≥≧⩾⪰≽",
    "<": "≺",
    ">": "≻",
    "!=\t": "≠",  # The tab tells it from a factorial.
    " oo ": "∞",
    " E ": "\N{SCRIPT SMALL E}\N{DOUBLE-STRUCK ITALIC SMALL E}",
    " and ": "∧",
    " or ": "\N{LOGICAL OR}",
    " not ": "¬",
    "": "$",
}
_PLAIN = str.maketrans({typed: sign for sign, all_typed in _SIGNS.items() for typed in all_typed})
_SETS = {"R": "Reals", "Z": "Integers", "N": "Naturals", "C": "Complexes"}
_COMMANDS = {
    **dict.fromkeys(("le", "leq", "leqslant", "preceq"), "≤"),
    **dict.fromkeys(("ge", "geq", "geqslant", "succeq"), "≥"),
    **dict.fromkeys(("lVert", "rVert", "Vert", "|"), "‖"),
    **dict.fromkeys(("left", "right", "big", "bigl", "bigr", "Big", "Bigl", "Bigr", *",;! "), " "),
    **dict.fromkeys(("frac", "dfrac", "tfrac"), "\\frac"),
    **{"ne": "≠", "neq": "≠", "cdot": "*", "times": "*", "infty": "∞", "in": "∈", "sqrt": "√"},
    **{"langle": "⟨", "rangle": "⟩", "lvert": "|", "rvert": "|", "top": "\N{DOWN TACK}"},
    **{"lfloor": "⌊", "rfloor": "⌋", "lceil": "⌈", "rceil": "⌉", "implies": "⇒", "iff": "⇔"},
}
_WORDS = ("exp", "log", "ln", "sin", "cos", "tan", "sinh", "cosh", "tanh", "arctan", "max", "min")

_LETTERS = "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ"
GREEK = {x: unicodedata.name(x).split()[-1].lower().replace("lamda", "lambda") for x in _LETTERS}
GREEK = {x: name.capitalize() if x.isupper() else name for x, name in GREEK.items()}
GREEK_NAMES = {*GREEK.values(), "varepsilon", "varphi", "vartheta", "ell"}


def plain(source: str) -> str:
    text = "".join(c for c in source if unicodedata.category(c) != "Cf")  # the invisible ones
    text = re.sub(r"\\mathbb\s*\{([RZNC])\}", lambda m: f" {_SETS[m[1]]}", text)
    text = re.sub(r"\\([A-Za-z]+|.)", _command, unicodedata.normalize("NFC", text))
    if mixed := re.search(r"\d\s*[¼-¾⅐-⅞]", text):
        raise ValueError(f"is {mixed[0]} a sum or a product? Write + or *")
    text = "".join(_styled(style, "".join(run)) for style, run in groupby(text, _style))
    text = text.translate(_PLAIN)
    text = re.sub(r"\^\s*\{\s*-\s*\N{DOWN TACK}\s*\}", ".T^{-1}", text)
    text = re.sub(r"\^\s*(\N{DOWN TACK}|\{\s*\N{DOWN TACK}\s*\})|\N{DOWN TACK}", ".T ", text)
    text = re.sub(r"_\s*\{\s*(\w+)\s*\}", r"_\1", text).replace("Naturals_0", "Naturals0")
    text = re.sub(r"\bReals\^\{([^{}*]+)\*([^{}*]+)\}", r"Matrix(\1, \2)", text)
    return re.sub(r"\bReals\^(?:\{([\w ]+)\}|(\w+))", r"Vector(\1\2)", text)


def _command(found: re.Match[str]) -> str:
    if found[1] in (*_WORDS, *GREEK_NAMES):
        return f" {found[1]}"
    if found[1] not in _COMMANDS:
        raise ValueError(f"of LaTeX, {found[0]} is not read; write sympy's syntax for it")
    return _COMMANDS[found[1]]


def _style(character: str) -> str:
    return unicodedata.decomposition(character).partition(" ")[0]


def _styled(style: str, run: str) -> str:
    folded = unicodedata.normalize("NFKC", run)
    match style:
        case "<super>":
            return "^{" + re.sub(r"^(\N{MINUS SIGN}?)T$", "\\1\N{DOWN TACK}", folded) + "}"
        case "<sub>":
            return f"_{{{folded}}}"
        case "<fraction>":
            return f"({folded})"
        case "<wide>" | "<noBreak>":
            return folded
        case "<font>":
            return "".join(map(_upright, run))
    return run


def _upright(letter: str) -> str:
    """A PDF has italics for plain letters. A bold or script letter is another variable."""
    name, base = unicodedata.name(letter), chr(int(unicodedata.decomposition(letter)[7:], 16))
    if name.startswith("DOUBLE-STRUCK CAPITAL") and base in _SETS:
        return f" {_SETS[base]}"
    return base if name.startswith(("MATHEMATICAL ITALIC", "PLANCK CONSTANT")) else letter
