"""The model, its sources, and the symbols and sizes that the claims share."""

import sympy

from porism import OutOfScope, Paper, Source

_UNREAD = "The full text could not be opened. The statements come from a reading note"

SPARSE = Source(
    "Tomasini and Wyart, How Deep Networks Learn Sparse and Hierarchical Data: "
    "the Sparse Random Hierarchy Model (2024)",
    origin="secondary",
    read=f"{_UNREAD} and from the first author's public code and notebooks.",
    url="https://arxiv.org/abs/2404.10727",
)
DENSE = Source(
    "Cagnetta, Petrini, Tomasini, Favero and Wyart, How Deep Neural Networks Learn Compositional "
    "Data: The Random Hierarchy Model (2023)",
    origin="secondary",
    read=f"{_UNREAD}.",
    url="https://arxiv.org/abs/2307.02129",
)
OURS = Source("Derived here, for the model of Tomasini and Wyart", origin="derived")
PROBE = Source(
    "A probe of ours, of where a result of Tomasini and Wyart ends",
    origin="derived",
    read=f"{_UNREAD}, which does not say this.",
)

PAPER = Paper(
    "hierarchy",
    title="Sample complexity of the Sparse Random Hierarchy Model",
    source=SPARSE,
    setting=(
        r"A grammar rewrites each of $n_c$ classes, and then each of $v$ symbols, as one of $m$ "
        r"synonymous tuples of $s$ symbols, $L$ levels deep. Within a level no tuple is dealt "
        r"twice, so different parents own different tuples, $m \le v^{s-1}$ and $n_c m \le v^s$. "
        r"A node's children stand in a patch of $s(s_0+1)$ slots and the other slots stay empty: "
        r"under rule A each child keeps to its own run of $s_0+1$ slots, under rule B any $s$ "
        r"slots will do. A locally connected (LCN), convolutional (CNN) or fully connected (FCN) "
        r"ReLU network with $L$ hidden layers is trained by SGD, and $P^*$ is the number of "
        r"examples at which its test error falls to 0.1. A slope is that of $\ln P^*$ against "
        r"$\ln(s_0+1)$, fitted to each grammar. The authors take $n_c = v$ and the maximal "
        r"$m = v^{s-1}$. Each experiment names its sizes; unless it says otherwise, the rule is A "
        r"and the width 32. Means and medians are over grammars, which are drawn until the "
        r"interval is decided; its error rate allows for that. Grammars whose correlation with the "
        r"label is under about half the average are screened out before any training. A grammar on "
        r"which a training fails is measured again at twice the width, or four times, and never "
        r"dropped. The sensitivity $S_k$ of layer $k$ is the mean squared change of its "
        r"activations when the bottom synonyms are redrawn, over that between independent inputs; "
        r"$D_k$ is the same for the placements."
    ),
    glossary={
        "$P^*$": "The number of examples at which the test error falls to 0.1.",
        "weight sharing": "One filter for all the patches of a layer, as in a CNN.",
        "LCN": "A locally connected network: as a CNN, but each patch has its own filter.",
        "CNN": "A convolutional network whose filter and stride are one patch of the grammar.",
        "FCN": "A fully connected network, with as many units in each layer as the LCN.",
        "gaps": "The empty slots of a patch: $s_0$ for each of its $s$ children.",
        "slope": r"That of $\ln P^*$ against $\ln(s_0+1)$, fitted to one grammar.",
    },
)

REAL_IMAGES = OutOfScope(
    "hierarchy.real-images",
    statement="On real images too, test error goes with sensitivity to smooth deformations, "
    "and for the reason that the model suggests.",
    reason="It needs image data sets and networks trained on them, and real images come with no "
    "grammar whose synonyms could be swapped.",
)

v, m, n_c, L, P, A = sympy.symbols("v m n_c L P A")
s, s0 = sympy.symbols("s s_0", integer=True, nonnegative=True)

PATCH = s * (s0 + 1)
# The inputs that the model can emit, where a patch has A placements.
P_MAX = n_c * (m * A) ** ((s**L - 1) / (s - 1))
# The chance that two different tuples agree in a given child.
RHO = (v ** (s - 1) - 1) / (v**s - 1)
# P_c + 1, where P_c examples bring a tuple's correlation with the label level with its noise.
DETECTION = n_c * m**L * (1 - RHO) ** (1 - L)
GRAMMAR_FACTOR = n_c * m**L

LCN_LAW = r"$P^*_{\mathrm{LCN}} \approx s^{L/2}\,(s_0+1)^L\, n_c m^L$"
CNN_LAW = r"$P^*_{\mathrm{CNN}} \approx C\,(s_0+1)^2\, n_c m^L$"

ENOUGH_TUPLES = [m <= v ** (s - 1), n_c * m <= v**s]
OWN_TUPLES = ["Different parents own different tuples", *ENOUGH_TUPLES]

_FROM_TWO = sympy.Range(2, sympy.oo)
_DOMAINS = dict.fromkeys((v, s, n_c), _FROM_TWO) | dict.fromkeys((m, L, A), sympy.Naturals)
_DOMAINS[s0] = sympy.Naturals0
LETTERS = {"v": v, "s": s, "m": m, "classes": n_c, "levels": L}


def domains(*symbols):
    return {symbol: _DOMAINS[symbol] for symbol in symbols}


def values(sizes, gaps=0):
    """A grammar's sizes as values of the symbols."""
    return {LETTERS[name]: size for name, size in sizes.items()} | {s0: gaps}
