"""Mathematics as it is printed, respelt as Python: 2(x + 1), √x, |x|, n!, x^{2}, log n.

What has two readings, as 1/2x has, is refused with both of them.
"""

import keyword
import re
from itertools import pairwise
from typing import NamedTuple

from porism.prover.syntax.signs import GREEK_NAMES, plain

NAME = r"[^\W\d]\w*"
_NUMBER = r"(?:\d[\d_]*\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_TOKEN = re.compile(rf"""(\s*)({_NUMBER}|{NAME}|'[-+]*'|"[-+]*"|\\frac|\*\*|[<>=!]=|>>|//|\S)""")
_ONE_LETTER = re.compile(rf"(?:[^\W\d]|{'|'.join(GREEK_NAMES)})(?:\d*|_\w+)")

_FENCES = {"(": ")", "[": "]", "{": "}", "|": "|", "‖": "‖", "⟨": "⟩", "⌊": "⌋", "⌈": "⌉"}
_FENCED = {"|": "abs", "‖": "norm", "⟨": "inner", "⌊": "floor", "⌈": "ceiling"}
_ARROWS = {"⇒": "Implies", "⇔": "Equivalent"}
_OPERATORS = {"^": "**", "=": "==", "∈": "in"}
_COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")
_TRIGONOMETRIC = ("sin", "cos", "tan", "cot", "sec", "csc", "sinh", "cosh", "tanh")
_BARE = ("log", "ln", "exp", "sqrt", *_TRIGONOMETRIC)  # These may go without brackets.
_ADVICE = {
    "∑": "Sum(f(i), (i, 1, n))",
    "∏": "Product(f(i), (i, 1, n))",
    "∫": "Integral(f(x), (x, a, b))",
    "∀": "ForAll(relation, (x, Reals))",
    "∃": "Exists(relation, (x, Reals))",
    "∂'′": "Derivative(f(x), x), or give a primed variable another name",
    "∇": "grad(f, x) or Gradient(expression, X)",
    "⊗": "kron(A, B)",
    "⊙∘": "hadamard(A, B)",
    "≈≃∼≲≳≪≫∝": "a bound with its constant, as in |a - b| <= 0.01",
    "±∓": "each of the two statements",
    ";": "one relation at a time, or join them with 'and'",
}


class _Token(NamedTuple):
    text: str
    is_spaced: bool = False  # from the token before it


def respelt(source: str) -> str:
    text = re.sub(r"(?<=[\w)}|‖])\s*[.,;]\s*$", "", plain(source))  # It ended a sentence.
    text = re.sub(r",\s*evaluate\s*=\s*False\b", "", text)
    text = re.sub(r",\s*dir\s*=\s*(?=['\"])", ", ", text)
    text = re.sub(r"(?<![^\W\d]|[|)])\|\|([^|]+)\|\|", r"‖\1‖", text)
    _refuse_a_factorial_before_equals(text)
    tokens = [_Token(token, bool(space)) for space, token in _TOKEN.findall(text.rstrip())]
    if not tokens:
        raise ValueError("it is empty")
    return _Speller(tokens).listed("")


def _refuse_a_factorial_before_equals(text: str) -> None:
    for sign in re.finditer(r"(?<=[\w)])!=(?!\t)", text):
        before, after = text[: sign.start()], text[sign.end() :]
        has_factorials = re.search(r"!(?!=)|factorial", text)
        if after[:1].isspace() or has_factorials or not re.search(NAME, before):
            raise ValueError("'!=' is ambiguous here; write n! = ... or n != ..., with the spaces")


def _is_number(text: str) -> bool:
    return bool(re.fullmatch(_NUMBER, text))


def _is_name(text: str) -> bool:
    is_word = keyword.iskeyword(text) and text not in ("lambda", "True", "False")
    return bool(re.fullmatch(NAME, text)) and not is_word


class _Speller:
    def __init__(self, tokens: list[_Token]) -> None:
        self.rest = [_Token(""), _Token(""), *reversed(tokens)]

    @property
    def next(self) -> str:
        return self.rest[-1].text

    def take(self) -> str:
        if not self.next:
            raise ValueError("it ends too soon")
        return self.rest.pop().text

    def listed(self, closing: str) -> str:
        text = self.expression(closing)
        while self.next == ",":
            text += f"{self.take()} {self.expression(closing)}"
        if self.next != closing:
            raise ValueError(
                f"{closing!r} is missing" if closing else f"{self.next!r} is unmatched"
            )
        self.rest.pop()
        return text

    def expression(self, closing: str) -> str:
        sides, arrows = [self.side(closing)], []
        while self.next in _ARROWS:
            arrows.append(self.take())
            sides.append(self.side(closing))
        if len(arrows) > 1 and "⇒" in arrows:  # A logician nests them, and a paper chains them.
            one, other = arrows[:2]
            raise ValueError(
                f"is a {one} b {other} c a chain? Write (a {one} b) and (b {other} c), "
                "or put one arrow in brackets"
            )
        return f"{_ARROWS[arrows[0]]}({', '.join(sides)})" if arrows else sides[0]

    def side(self, closing: str) -> str:
        items: list[str] = []
        wants_operand = True
        while self.next not in ("", *",)]}⟩⌋⌉⇒⇔") and (wants_operand or self.next != closing):
            if items[-1:] == ["**"] and self.next == "{":
                items.append(self.group())
                if self.next in ("!", ".") and items[-4:-3] != ["**"]:  # It is not raised, in n²!.
                    items[-3:] = [self.suffixed(f"({' '.join(items[-3:])})")]
                wants_operand = False
            elif self.starts_operand(wants_operand):
                is_spaced = self.rest[-1].is_spaced
                if items[-1:] == ["**"] and _is_number(self.next) and self.rest[-2].text == "!":
                    raise ValueError(f"is it (a^{self.next})! or a^({self.next}!)? Write which")
                operand = self.operand()
                if not wants_operand:
                    self.require_plain_product(items, operand, is_spaced=is_spaced)
                items += [operand] if wants_operand else ["*", operand]
                wants_operand = False
            else:
                items.append(_operator(self.take()))
                wants_operand = True
        return " ".join(items)

    def starts_operand(self, wants_operand: bool = False) -> bool:
        if self.next == "|" and not wants_operand:  # It may be `or`, as in (a < b) | (b < a).
            after = self.rest[-2]
            is_paired = any(token.text == "|" for token in self.rest[:-1])
            return is_paired and not after.is_spaced and not re.match(r"[(~]|[A-Z]\w", after.text)
        is_fence = self.next in _FENCES and (wants_operand or self.next not in "[{")
        is_leaf = _is_number(self.next) or _is_name(self.next) or self.next[1:2] in ("+", "-")
        return is_fence or is_leaf or self.next in ("√", "∛", "\\frac")

    def require_plain_product(self, items: list[str], right: str, *, is_spaced: bool) -> None:
        left, since = items[-1], ""
        for before, item in pairwise(["*", *items]):  # to the sign at which this product began
            is_unary = before in ("**", "*", "/")
            if item in ("*", "/", *_COMPARISONS, "and", "or") or (item in "+-" and not is_unary):
                since = item
        if since == "/":
            raise ValueError(f"is {right} above or below the line? Write (a/b)*c or a/(b*c)")
        base = [item for item in items[-4:] if item != "-"][-3:-1]
        if base[1:] == ["**"] and _is_number(left) and re.fullmatch(rf"[eE]|{_NUMBER}", base[0]):
            raise ValueError(f"is {right} part of the exponent? Write a^(b*c) or a^b*c")
        is_word = any(_is_name(x) and not _ONE_LETTER.fullmatch(x) for x in (left, right))
        is_second_relation = is_spaced and since in _COMPARISONS and self.next in _COMPARISONS
        is_after_number = _is_number(left) and (is_second_relation or not left.strip("0."))
        if is_word or is_after_number or _is_number(right):
            raise ValueError(f"a sign is missing between {left} and {right}; write products with *")

    def operand(self) -> str:
        token = self.take()
        if token in _FENCES:
            text = self.fenced(token)
        elif token == "\\frac":
            text = f"({self.group()}/{self.group()})"
        elif token in ("√", "∛"):
            text = f"{'sqrt' if token == '√' else 'cbrt'}({self.argument(token)})"
        elif _is_name(token):
            text = self.named(token)
        elif re.match(r"0\d", token):
            raise ValueError(f"the number {token} starts with 0; write 1000 or 0.05, with no comma")
        else:
            text = token
        return self.suffixed(text)

    def suffixed(self, text: str) -> str:
        while self.next in ("!", "[", "."):
            if (sign := self.take()) == "!" and self.next == "!":
                raise ValueError("is n!! a double factorial? If not, write factorial(n!)")
            if sign == ".":
                text += f".{self.take()}"
                is_method = text[-2:] not in (".T", ".H", ".I") and self.next == "("
                text += self.fenced(self.take()) if is_method else ""
            else:
                text = f"factorial({text})" if sign == "!" else text + self.fenced(sign)
        return text

    def fenced(self, opening: str, *, braces_group: bool = False) -> str:
        inside = self.listed(_FENCES[opening])
        if opening == "‖" and self.next.startswith("_"):
            if (kind := self.take()) not in ("_2", "_F"):
                raise ValueError(f"the norms are ‖x‖, ‖x‖_2 and ‖A‖_F, and not ‖x‖{kind}")
            return f"{'frobenius' if kind == '_F' else 'norm'}({inside})"
        if opening in _FENCED or (opening == "{" and braces_group):
            return f"{_FENCED.get(opening, '')}({inside})"
        return f"{opening}{inside}{_FENCES[opening]}"

    def group(self) -> str:
        if self.next != "{":
            raise ValueError(r"write \frac{a}{b}, with the braces")
        return self.fenced(self.take(), braces_group=True)

    def named(self, name: str) -> str:
        if name.endswith("_") and self.next == "{":
            raise ValueError(f"write the entries of a sequence as {name[:-1]}(i + 1)")
        if self.starts_operand() and (base := re.fullmatch(r"log_(\d+|\w)|log(2|10)", name)):
            return f"log({self.argument(name)}, {'E' if name == 'log_e' else base[1] or base[2]})"
        if name in _BARE and self.next == "^":
            self.take()
            exponent = self.group() if self.next == "{" else self.operand()
            if name not in _TRIGONOMETRIC or not re.fullmatch(r"\(?[2-9]\)?", exponent):
                raise ValueError(f"{name}^... is ambiguous; write {name}(x)^2, or name the inverse")
            return f"({name}({self.argument(name)})**{exponent})"
        if self.next == "(" or (self.next == "{" and name in ("max", "min")):
            return name + self.fenced(self.take(), braces_group=True)
        is_bare = name in _BARE and self.starts_operand(wants_operand=self.next == "{")
        return f"{name}({self.argument(name)})" if is_bare else name

    def argument(self, function: str) -> str:
        """Without brackets it is one operand, and nothing may follow that could belong to it."""
        is_fenced = self.next in ("(", "{")
        if not self.starts_operand(wants_operand=True) or self.next == "[":
            raise ValueError(f"write the argument of {function} in round brackets")
        text = self.fenced(self.take(), braces_group=True) if is_fenced else self.operand()
        may_belong = ("^", "**") if function in ("√", "∛") else ("^", "**", "*", "/")
        runs_on = self.next not in ("|", "‖", "√") and self.starts_operand()
        if not is_fenced and (self.next in may_belong or runs_on):
            raise ValueError(f"where does {function} {text} end? Write its argument in brackets")
        return text


def _operator(token: str) -> str:
    for signs, advice in _ADVICE.items():
        if token in signs:
            raise ValueError(f"for {token} write {advice}")
    if not (token.isascii() or token in _OPERATORS) or token in ("#", "\\", '"'):
        raise ValueError(f"{token!r} is not mathematics that Porism knows")
    return _OPERATORS.get(token, token)
