"""How tightly a piece of LaTeX holds together. An author's template may be any formula."""

import re

_TOKEN = re.compile(r"\\(?:left|right)(?![a-z])\s*(?:\\[A-Za-z]+|\\?.)|\\[A-Za-z]+|\\?.")
_OPENS = re.compile(r"\\left\W.*|\\begin|\\l(angle|floor|ceil|[vV]ert)|\\?[({\[]")
_CLOSES = re.compile(r"\\right\W.*|\\end|\\r(angle|floor|ceil|[vV]ert)|\\?[)}\]]")
_STYLE = r"\\(math[a-z]+|operatorname|text[a-z]*|boldsymbol|(wide)?(hat|tilde)|bar|vec|overline)"
_PIECE = rf"({_STYLE}\s*)*(\\?\{{\\?\}}|\\[A-Za-z]+|\w)"
_SYMBOL = re.compile(rf"({_PIECE}|[^\W_]+)([_^]({_PIECE}|[-+*])|'|(\\left)?\((\\right)?\))*")
_SIGNS = r"sum|prod|int|max|min|sup|inf|lim|pm|b?mod|div|o(plus|times|dot)|circ|wedge|vee"
_CONNECTIVES = r"wedge|vee|land|lor|\w*[rR]ightarrow|implies|iff|forall|exists"


def is_one_symbol(text: str) -> bool:
    """A name, with its scripts and arguments."""
    return bool(_SYMBOL.fullmatch(_outline(text)))


def is_base(text: str) -> bool:
    """Whether an exponent after it would belong to all of it."""
    return is_one_symbol(text) and "^" not in _outline(text)


def is_loose(text: str, *, is_relation: bool) -> bool:
    """Whether what stands beside it could seem to belong to a part of it."""
    if is_relation:
        return bool(re.search(rf"\\({_CONNECTIVES})(?![a-z])|\b(and|or|if)\b", text))
    outline = re.sub(r"\|[^|]*\|", "", _outline(text))
    return bool(re.search(rf"(?<![_^])[-+/]|\\({_SIGNS})(?![a-z])", outline))


def encloses(before: str, after: str) -> bool:
    """Whether a reader sees where something between them starts and ends. Braces do not show."""
    brace = r"([_^\\]|\\(\w?frac|\w?binom)(\{.*\})?|\\sqrt|\\overline)\{"
    is_opened = re.search(rf"([(\[;|]|(?<!\\),|\\langle|{brace})(\s|\\,)*$", before)
    return bool(is_opened and re.match(r"(\s|\\,)*([)}\],;|]|\\right|\\rangle|\\\|)", after))


def _outline(text: str) -> str:
    """With nothing between brackets, and with spaces for the braces that only group."""
    outline, hiding = "", list[bool]()
    for token in _TOKEN.findall(text):
        if _CLOSES.fullmatch(token) and hiding:
            only_groups = not hiding.pop()
        else:
            only_groups = token == "{" and not re.search(r"([_^}]|\\[A-Za-z]+)$", outline)
        if not any(hiding):
            outline += " " if only_groups else token
        if _OPENS.fullmatch(token):
            hiding.append(not only_groups)
    return outline.strip()
