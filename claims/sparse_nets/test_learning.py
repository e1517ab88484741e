"""Learning a net from samples of its output, by the paper's algorithm and by ours."""

import pytest
from sympy import Rational, log

from claims.sparse_nets.setting import BIREG, DERIVED, PARAMETERS, after_paper, k, looks, n, rho
from fixtures.sparse_nets.learning import learn_from_moments, learn_real
from porism import Claim, Control

pytestmark = [
    *PARAMETERS,
    BIREG,
    pytest.mark.case_limit("the learners take n up to 100,000", lambda n: n <= 100_000),
    pytest.mark.case_limit("their codes must fit: N·k ≤ 200,000,000", lambda N, k: N * k <= 2e8),
]
SIZES = "size", "degree", "active", "samples", "nets"
TOO_FEW = Control("a twentieth of the samples", values={"fraction": 1 / 20})
TOO_FEW_ON_ONE = Control(TOO_FEW.name, values={"fraction": 1 / 20, "nets": 1})
ALL_SAMPLES = pytest.mark.parametrize("fraction", [1], ids=["all"])
NEARLY = "up to the order of hidden nodes and to wrong entries numbering at most 1% of the edges"
NEVER_WRONG = "In the nets drawn, it never returns wrong weights without raising an error."
# Fewer nets cannot put a rate above 1/2.
NETS_FOR_A_RATE = 16


def full(*values):
    return pytest.param(*values, marks=pytest.mark.full_profile)


def in_most_of(nets):
    return (
        f"This is said of most of {nets} nets, which are drawn until that is decided. The full "
        f"profile shows that it has probability at least 1/2. {NEVER_WRONG}"
    )


def never_wrong(numeric, found):
    misled = sum(net["returned"] and not net["exact"] for net in found)
    numeric.at_most("wrong, yet returned", misled, 0, atol=0)


def learned(found, allowed):
    """`allowed` has the most that a net may have of each kind of mistake."""
    return sum(all(net[kind] <= most for kind, most in allowed.items()) for net in found)


def in_a_majority(numeric, nets, learn, allowed):
    majority = nets // 2 + 1
    found = learn(majority)
    while 0 < majority - learned(found, allowed) <= nets - len(found):
        found = learn(len(found) + 1)
    numeric.at_least("nets learned", learned(found, allowed), majority, atol=0)
    for kind, most in allowed.items():
        ranked = sorted(net[kind] for net in found)
        numeric.at_most(f"{kind}, in most nets", ranked[majority - 1], most, atol=0)
    return found


def in_most_nets(numeric, statistical, nets, learn, allowed):
    if nets < NETS_FOR_A_RATE:
        found = in_a_majority(numeric, nets, learn, allowed)
    else:
        for count in looks(statistical, nets):
            found = learn(count)
            statistical.proportion("learned", learned(found, allowed), count, low=1 / 2)
    never_wrong(numeric, found)


literal = Claim(
    "sparse_nets.learn-one-literal",
    title="The paper's algorithm learns nearly all of one layer",
    states=(
        r"From $10^6$ samples of the one BIREG layer drawn, with $n = 1600$, $d = 20$ and $k = 3$, "
        f"the pairwise algorithm with its printed thresholds finds the weights, {NEARLY}."
    ),
    original="One layer is learned exactly, with high probability.",
    note=(
        "At this size it is not always exact: the partial encoder errs on a few samples, and one "
        "such sample can rule out a true edge. The theorem does not claim this size."
    ),
    source=after_paper("Theorem 5, with pairwise correlations"),
    expect="supported",
)


@literal.check(controls=[TOO_FEW])
@pytest.mark.parametrize(SIZES, [(1600, 20, 3, 1_000_000, 1)])
@ALL_SAMPLES
def test_literal_algorithm(size, degree, active, samples, nets, fraction, attempts, numeric):
    found = attempts(size, degree, active, samples * fraction, learner="literal")(nets)
    wrong = [net["wrong entries"] for net in found]
    numeric.at_most("wrong entries", wrong, size * degree / 100, atol=0)


one = Claim(
    "sparse_nets.learn-one",
    title="The adapted learner recovers one small BIREG layer exactly, at least four times in five",
    states=(
        r"From 60,000 samples of a BIREG layer with $n = 300$, $d = 12$ and $k = 3$, the adapted "
        "learner finds the weights exactly, up to the order of hidden nodes, with probability at "
        f"least 0.8. {NEVER_WRONG}"
    ),
    original="The paper's Theorem 5 has this for its own algorithm, at large sizes.",
    source=DERIVED,
    expect="supported",
)


@one.check(controls=[Control(TOO_FEW.name, values={"fraction": 1 / 20, "nets": 8})])
@pytest.mark.parametrize(SIZES, [(300, 12, 3, 60_000, 48)])
@ALL_SAMPLES
def test_one_layer(size, degree, active, samples, nets, fraction, attempts, statistical, numeric):
    learn = attempts(size, degree, active, samples * fraction)
    for count in looks(statistical, nets):
        found = learn(count)
        exact = sum(net["exact"] for net in found)
        statistical.proportion("learned exactly", exact, count, low=0.8)
    never_wrong(numeric, found)


on_er = Claim(
    "sparse_nets.learn-er",
    title="On the paper's own random graphs, the adapted learner finds all but a few edges",
    states=(
        r"From 400,000 samples of an ER layer with $n = 1000$, $d = 24$ and $k = 3$, the adapted "
        f"learner finds the weights, {NEARLY}. {in_most_of(3)}"
    ),
    original="The paper's Theorem 5 has exact recovery by its own algorithm, at large sizes.",
    note=(
        "The learner seldom vouches for an ER layer, even an exact one, as no degree tells it "
        "that an edge is missing."
    ),
    source=DERIVED,
    expect="supported",
)


@on_er.check(controls=[TOO_FEW_ON_ONE])
@pytest.mark.parametrize(SIZES, [(1000, 24, 3, 400_000, 3), full(1000, 24, 3, 400_000, 16)])
@ALL_SAMPLES
def test_on_er_layers(
    size, degree, active, samples, nets, fraction, attempts, numeric, statistical
):
    learn = attempts(size, degree, active, samples * fraction, model="er")
    in_most_nets(numeric, statistical, nets, learn, {"wrong entries": size * degree / 100})


two = Claim(
    "sparse_nets.learn-two",
    title="The adapted learner recovers nearly all of two threshold layers",
    states=(
        r"From 130,000 samples of two BIREG layers with $n = 500$, $d = 12$ and $k = 2$, the "
        f"adapted learner finds both, {NEARLY}. {in_most_of(5)}"
    ),
    original="The paper's Theorem 1 learns a deep net layer by layer, at large sizes.",
    source=DERIVED,
    expect="supported",
)


@two.check(controls=[TOO_FEW_ON_ONE])
@pytest.mark.parametrize(SIZES, [(500, 12, 2, 130_000, 5), full(500, 12, 2, 130_000, 16)])
@ALL_SAMPLES
def test_two_layers(size, degree, active, samples, nets, fraction, attempts, numeric, statistical):
    learn = attempts(size, degree, active, samples * fraction, layers=2)
    in_most_nets(numeric, statistical, nets, learn, {"wrong entries": 2 * size * degree / 100})


three = Claim(
    "sparse_nets.learn-three",
    title="In three layers the adapted learner finds nearly all but the top's negative edges",
    states=(
        r"From 200,000 samples of three BIREG layers with $n = 3000$, $d = 12$ and $k = 2$, the "
        "adapted learner finds the positive children of at least 99% of the hidden nodes. In "
        "the two lower layers, wrong entries number at most 1% of the edges. This is said of the "
        "one net drawn. The full profile shows that it has probability at least 1/2."
    ),
    original="The paper's Theorem 1 learns a deep net layer by layer, at large sizes.",
    note="The top layer's negative edges would need some ten million samples.",
    source=DERIVED,
    expect="supported",
)


@three.check(controls=[TOO_FEW_ON_ONE])
@pytest.mark.parametrize(SIZES, [(3000, 12, 2, 200_000, 1), full(3000, 12, 2, 200_000, 16)])
@ALL_SAMPLES
def test_three_layers(
    size, degree, active, samples, nets, fraction, attempts, numeric, statistical
):
    learn = attempts(size, degree, active, samples * fraction, layers=3)
    allowed = {"nodes missed": 3 * size / 100, "wrong below the top": 2 * size * degree / 100}
    in_most_nets(numeric, statistical, nets, learn, allowed)


linear_bottom = Claim(
    "sparse_nets.learn-linear-bottom",
    title="The adapted learner recovers nearly all of a threshold layer above a linear one",
    states=(
        r"From 100,000 samples of a threshold layer above a linear one, both BIREG with $n = 400$ "
        rf"and $d = 10$, and $k = 2$, the adapted learner finds both, {NEARLY}. " + in_most_of(7)
    ),
    original="This is the architecture of the paper's Theorem 1, which is for large sizes.",
    source=DERIVED,
    expect="supported",
)


@linear_bottom.check(controls=[TOO_FEW_ON_ONE])
@pytest.mark.parametrize(SIZES, [(400, 10, 2, 100_000, 7), full(400, 10, 2, 100_000, 16)])
@ALL_SAMPLES
def test_above_a_linear_layer(
    size, degree, active, samples, nets, fraction, attempts, numeric, statistical
):
    learn = attempts(size, degree, active, samples * fraction, layers=2, bottom="linear")
    in_most_nets(numeric, statistical, nets, learn, {"wrong entries": 2 * size * degree / 100})


moments = Claim(
    "sparse_nets.learn-linear-bottom-moments",
    title="Third moments give a linear layer, signs included",
    states=(
        r"From 40,000 samples of the one linear BIREG layer drawn, with $n = 600$, $d = 12$ and "
        "$k = 3$, third moments give the weights, up to the order of hidden nodes and to wrong "
        "entries numbering at most 2% of the edges."
    ),
    original="The paper outlines the method. Its steps and constants here are ours.",
    source=after_paper("the real-valued bottom layer"),
    expect="supported",
)


@moments.check(controls=[TOO_FEW])
@pytest.mark.parametrize(SIZES[:4], [(600, 12, 3, 40_000)])
@ALL_SAMPLES
def test_from_third_moments(size, degree, active, samples, fraction, measure, numeric):
    sizes = {"n": size, "d": degree, "k": active, "samples": max(1, int(samples * fraction))}
    numeric.at_most(
        "wrong entries", measure(learn_from_moments, **sizes), size * degree / 50, atol=0
    )


real = Claim(
    "sparse_nets.real-weights",
    title="With real weights the positive edges are exact, and the error falls with more samples",
    states=(
        r"From 16,000 samples of a BIREG layer with real weights, $n = 200$, $d = 12$ and $k = 2$, "
        "the adapted learner finds the positive children of every parent. With five times as many, "
        "its errors on fresh inputs are at most half as many. This is said of most of 3 nets, "
        "which are drawn until that is decided."
    ),
    original="The paper sketches a linear program for each output. It does not promise exactness.",
    source=after_paper("learning real weights"),
    expect="supported",
)


@real.check(controls=[Control("no more samples", values={"times": 1})])
@pytest.mark.parametrize(SIZES, [(200, 12, 2, 16_000, 3)])
@pytest.mark.parametrize("times", [5])
def test_with_real_weights(size, degree, active, samples, nets, times, measure, numeric):
    def on_net(index):
        net = {"n": size, "d": degree, "k": active, "seed": measure.seed("real", index=index)}
        few, many = (measure(learn_real, **net, samples=N) for N in (samples, times * samples))
        excess = many["errors"] - few["errors"] / 2
        return {"parents missed": few["missed"] + many["missed"], "errors beyond half": excess}

    allowed = {"parents missed": 0, "errors beyond half": 0}
    in_a_majority(numeric, nets, lambda count: list(map(on_net, range(count))), allowed)


LAW = log(n) / rho**2

scaling = Claim(
    "sparse_nets.scaling-samples",
    title="From n = 200 to 600, the samples needed grow about as ln n/ρ²",
    formula=LAW,
    states=(
        r"Let $N = \formula$, $d = 12$, $k = 3$ and $n = 200$ or 600. The adapted learner recovers "
        r"a BIREG layer exactly with probability at least 1/2 from $2N/3$ samples, and at most 1/2 "
        r"from $N/4$."
    ),
    original=r"The paper's algorithm needs $O(\log n / \rho^2)$ samples for a layer.",
    note=(
        r"So the need grows by a factor of 4 or more, where $\ln n/\rho$ grows by 3.6 and the law "
        r"by 10.9. These sizes cannot tell $\ln n$ from a constant."
    ),
    source=DERIVED,
    expect="supported",
)


@scaling.check(controls=[Control("3/8 of the law", formula=Rational(3, 8) * LAW)])
@pytest.mark.parametrize(("size", "degree", "active", "nets"), [(200, 12, 3, 16), (600, 12, 3, 16)])
@pytest.mark.case_limit("the samples must fit: n²/k ≤ 10,000,000", lambda n, k: n * n <= 1e7 * k)
def test_against_sample_size(formula, size, degree, active, nets, attempts, statistical):
    at = {n: size, k: active}
    for label, share, margin in [
        ("exact, from 2N/3", Rational(2, 3), {"low": 1 / 2}),
        ("exact, from N/4", Rational(1, 4), {"high": 1 / 2}),
    ]:
        learn = attempts(size, degree, active, share * formula.subs(at))
        for count in looks(statistical, nets):
            exact = sum(net["exact"] for net in learn(count))
            found = statistical.proportion(label, exact, count, **margin, at=at)
        if found.high < margin.get("low", 0):  # then still fewer samples are not worth trying
            break
