"""Seeded statements in which several features cross, and which are true or nearly so.

Each starts from a law: two sides, and the conditions under which they agree. Its holes are filled
from a few features, both sides go into one context from those, and a condition may be dropped.
Binders take the names of free variables, so a hole may depend on them and so break the law.
"""

import re
from random import Random
from typing import NamedTuple

from tests.prover.in_objects import in_objects

# A hole is #a, #b or #c for a number, #l or #h for an end, #p or #q for a relation, #i or #j for a
# bound name, #M or #N for a square matrix, and #u or #v for a column.
SORTS = dict(zip("abclhpqijMNuv", "aaallppiiMMuu", strict=True))
LEAVES = {
    "a": "x; x; y; y; n; i; j; 0; 1; 2; (-1); (1/2)",
    "l": "0; 1; 1; 2; 3; n; n; (n - 1); (n + 1); i; j; x; (1/2); (-1)",
    "p": "Le(#a, #b); Lt(#a, #b); Eq(#a, #b); Ne(#a, 0); Lt(0, #a); Le(0, #a)",
    "i": "i; i; i; j; j; n; x",
    "M": "A; A; B; A.T; Identity(d)",
    "u": "u; v; u; v; ones(d, 1)",
}


class Feature(NamedTuple):
    forms: dict[str, str]  # for each sort
    laws: str  # a line for each: one side, a sign, the other side, and then conditions


FEATURES = {
    "arithmetic": Feature(
        {"a": "(#a + #b); (#a - #b); (#a*#b); (#a)**2; (-#a)"},
        """
        (#a + #b)**2 = #a**2 + 2*#a*#b + #b**2
        #a - #a = 0
        0*#a = 0
        #a*#b <= (#a**2 + #b**2)/2
        #a*#b <= #a*#c; Le(0, #a); Le(#b, #c)
        """,
    ),
    "gaps": Feature(
        {"a": "(#a/#b); (1/#a); sqrt(#a); log(#a); (#a)**(#l); exp(#a)"},
        """
        #a*#b/#b = #a; Ne(#b, 0)
        sqrt(#a)**2 = #a; Le(0, #a)
        sqrt(#a**2) = #a; Le(0, #a)
        log(#a*#b) = log(#a) + log(#b); Lt(0, #a); Lt(0, #b)
        exp(log(#a)) = #a; Lt(0, #a)
        #a**(#l + 1) = #a*#a**#l; Ne(#a, 0); Contains(#l, Integers)
        (#a**#l)**2 = (#a**2)**#l; Lt(0, #a)
        log(#a) <= #a - 1; Lt(0, #a)
        """,
    ),
    "cases": Feature(
        {
            "a": "Abs(#a); Max(#a, #b); Min(#a, #b); sign(#a); Indicator(#p);"
            "Piecewise((#a, #p), (#b, True)); Piecewise((#a, #p), (#b, #q))",
            "l": "Max(#l, #h); Piecewise((#l, #p), (#h, True))",
            "p": "And(#p, #q); Or(#p, #q); Not(#p); Implies(#p, #q)",
        },
        """
        Piecewise((#a, #p), (#a, True)) = #a
        Piecewise((#a, #p), (#b, True)) = #a; #p
        Piecewise((#a, #p), (#b, True)) = Indicator(#p)*#a + Indicator(Not(#p))*#b
        Indicator(Or(#p, #q)) <= Indicator(#p) + Indicator(#q)
        Max(#a, #b) + Min(#a, #b) = #a + #b
        sign(#a)*Abs(#a) = #a
        Implies(#p, #q) <=> Implies(Not(#q), Not(#p))
        Or(#p, Not(#p)) <=> Le(0, 1)
        """,
    ),
    "integers": Feature(
        {
            "a": "floor(#a); ceiling(#a); Mod(#a, #l); (-1)**(#l)",
            "l": "floor(#a); (#l/2); (2*#l)",
            "p": "Contains(#a, Integers); Contains(#a, Naturals)",
        },
        """
        floor(#a + #l) = floor(#a) + #l; Contains(#l, Integers)
        #l <= #l**2; Contains(#l, Integers)
        Mod(#a + #l, #l) = Mod(#a, #l); Ne(#l, 0)
        (-1)**(2*#l) = 1; Contains(#l, Integers)
        Lt(#l, #h) <=> Le(#l + 1, #h); Contains(#l, Integers); Contains(#h, Integers)
        """,
    ),
    "ranges": Feature(
        {
            "a": "Sum(#a, (#i, #l, #h)); Sum(#a, (#i, 1, #h)); Product(#a, (#i, #l, #h));"
            "MaxOver(#a, (#i, #l, #h)); MinOver(#a, (#i, 1, #h)); Count(#p, (#i, #l, #h));"
            "a(#l); a(#i); a(#a)"
        },
        """
        Sum(#a, (#i, #l, #h)) = (#h - #l + 1)*#a; Le(#l, #h); Contains(#l, Integers); Contains(#h, Integers)
        Sum(#i, (#i, 1, #h)) = #h*(#h + 1)/2; Contains(#h, Naturals0)
        Sum(#a + #b, (#i, #l, #h)) = Sum(#a, (#i, #l, #h)) + Sum(#b, (#i, #l, #h))
        Sum(#a*#b, (#i, #l, #h)) = #a*Sum(#b, (#i, #l, #h))
        Sum(#a - #a, (#i, #l, #h)) = 0
        Sum(a(#i + 1) - a(#i), (#i, #l, #h)) = a(#h + 1) - a(#l); Le(#l, #h); Contains(#l, Integers); Contains(#h, Integers)
        Sum(a(#i), (#i, #l, #h + 1)) = Sum(a(#i), (#i, #l, #h)) + a(#h + 1); Le(#l, #h); Contains(#h, Integers)
        Sum(a(#i + #a), (#i, #l, #h)) = Sum(a(#i), (#i, #l + #a, #h + #a)); Contains(#a, Integers)
        Sum(Sum(#a, (#i, 1, #l)), (#j, 1, #h)) = Sum(Sum(#a, (#j, 1, #h)), (#i, 1, #l))
        Sum(#a, (#i, #l, #h)) = 0; Lt(#h, #l)
        0 <= Sum(#a, (#i, #l, #h)); ForAll(Le(0, #a), (#i, #l, #h))
        0 < Sum(#a**2 + 1, (#i, #l, #h)); Le(#l, #h)
        Sum(#a, (#i, 1, #h))**2 <= #h*Sum(#a**2, (#i, 1, #h)); Le(0, #h)
        Product(#a, (#i, 1, #h)) = #a**#h; Contains(#h, Naturals0)
        0 <= Product(#a**2, (#i, #l, #h))
        a(#l) <= MaxOver(a(#i), (#i, #l, #h)); Le(#l, #h); Contains(#l, Integers)
        MinOver(#a, (#i, #l, #h)) <= MaxOver(#a, (#i, #l, #h)); Le(#l, #h)
        Count(#p, (#i, #l, #h)) <= #h - #l + 1; Le(#l, #h)
        """,  # noqa: E501
    ),
    "quantifiers": Feature(
        {
            "p": "ForAll(#p, (#i, #l, #h)); Exists(#p, (#i, #l, #h)); ForAll(#p, (#i, Reals));"
            "Exists(#p, (#i, Integers)); ForAll(#p, (#i, Interval(#l, #h)));"
            "Exists(#p, (#i, Interval(#l, #h))); ForAll(#p, (#i, FiniteSet(#a, #b)))",
            "a": "Indicator(#p)",
        },
        """
        ForAll(#p, (#i, #l, #h)) <=> Not(Exists(Not(#p), (#i, #l, #h)))
        ForAll(#p, (#i, #l, #h)) => Exists(#p, (#i, #l, #h)); Le(#l, #h); Contains(#l, Integers)
        ForAll(#p, (#i, #l, #h)) => #p; Le(#l, #i); Le(#i, #h); Contains(#i, Integers)
        #p => Exists(#p, (#i, Interval(#l, #h))); Le(#l, #i); Le(#i, #h)
        ForAll(Le(#a, #i), (#i, Interval(#l, #h))) <=> Le(#a, #l); Le(#l, #h)
        Exists(Lt(#a, #i), (#i, Interval(#l, #h))) <=> Lt(#a, #h); Le(#l, #h)
        ForAll(ForAll(Le(#l, #i), (#i, Interval(#i, #h))), (#i, #l, #h)) <=> Le(0, 1)
        ForAll(Le(0, #i**2), (#i, FiniteSet(#a/#b))) <=> Le(0, 1); Ne(#b, 0)
        Exists(ForAll(#p, (#i, #l, #h)), (#j, 1, 2)) => ForAll(Exists(#p, (#j, 1, 2)), (#i, #l, #h))
        """,
    ),
    "laws": Feature(
        {
            "a": "Mean(#a, (#i, Bernoulli(p))); Mean(#a, (#i, Bernoulli(#a)));"
            "Chance(#p, (#i, Bernoulli(1/2))); Mean(w(#l)*#a, (w, Iid(Bernoulli(p), #h)));"
            "Mean(#a + w(1), (w, Subsets(#h, #l)))"
        },
        """
        Mean(#a, (#i, Bernoulli(#b))) = #a; Le(0, #b); Le(#b, 1)
        Mean(#a/#i, (#i, Bernoulli(p))) = #a; Eq(p, 1)
        Mean(#a, (#i, Bernoulli(p)))**2 <= Mean(#a**2, (#i, Bernoulli(p)))
        Chance(#p, (#i, Bernoulli(p))) = 1 - Chance(Not(#p), (#i, Bernoulli(p)))
        Mean(w(#l), (w, Iid(Bernoulli(p), #h))) <= p; Contains(#h, Naturals0)
        Mean(#a, (w, Iid(Bernoulli(p), #h))) = #a; Contains(#h, Naturals0)
        Mean(w(1), (w, Subsets(#h, #l))) <= 1; Le(#l, #h); Contains(#l, Naturals0)
        """,
    ),
    "complex": Feature(
        {"a": "z; z; (I*#a); re(#a*z); im(#a + z); conjugate(z); Abs(z)"},
        """
        Abs(#a)**2 = #a*conjugate(#a + 0*z)
        #a = re(#a + z - z); Eq(im(#a + z), im(z))
        0 <= (#a*z)**2; Eq(im(#a*z), 0)
        re(#a*z) <= Abs(#a)*Abs(z)
        sqrt(z**2) = z; Lt(0, re(z))
        """,
    ),
    "calculus": Feature(
        {
            "a": "Derivative(#a*x, x); Derivative(#a, x); Limit(#a + t*#b, t, #l);"
            "Integral(#a*t + #b, (t, #l, #h))"
        },
        """
        Derivative(#a*#b, x) = Derivative(#a, x)*#b + #a*Derivative(#b, x)
        Derivative(#a*x, x) = #a
        Integral(#a, (t, #l, #h)) = #a*(#h - #l)
        0 <= Integral((#a*t)**2, (t, #l, #h)); Le(#l, #h)
        Limit(#a + t*#b, t, 0) = #a
        """,
    ),
    "matrices": Feature(
        {
            "a": "trace(#M); det(#M); inner(#u, #v); norm(#u); norm(#M); frobenius(#M)**2; d;"
            "trace(Identity(#l)); trace(kron(#M, #N)); det(Block([[#M, #N], [B, A]]))",
            "l": "d",
            "p": "Eq(#M, #N); Le(#M, #N); Lt(0*A, #M); Ne(#u, #v)",
            "M": "(#M + #N); (#M*#N); (#M).T; (#a*#M); inverse(#M); (#M)**(#l); (#u*#v.T);"
            "diag(#u); hadamard(#M, #N); Sum(#M, (#i, #l, #h)); Gradient(#a + trace(#M*A), A)",
            "u": "(#M*#u); (#a*#u); (#u - #v); Gradient(#a*inner(u, #v), u)",
        },
        """
        trace(#M*#N) = trace(#N*#M)
        #M*inverse(#M) = Identity(d); Ne(det(#M), 0)
        #M*#N = #N*#M; Eq(d, 1)
        #M**(#l + 1) = #M*#M**#l; Contains(#l, Naturals0)
        det(#a*#M) = #a**d*det(#M)
        0*A <= #N.T*#M*#N; Le(0*A, #M)
        0 <= inner(#u, #M*#u); Le(0*A, #M + #M.T)
        inner(#u, #v) <= norm(#u)*norm(#v)
        norm(#a*#M) = #a*norm(#M); Le(0, #a)
        frobenius(#M) <= norm(#M); Eq(d, 1)
        Sum(#M, (#i, 1, #h)) = #h*#M; Contains(#h, Naturals0)
        trace(Sum(#M, (#i, #l, #h))) = Sum(trace(#M), (#i, #l, #h))
        Sum(#M - #M, (#i, #l, #h)) = 0*A
        trace(Identity(#l)) = #l; Contains(#l, Naturals)
        Gradient(inner(#v, u), u) = #v
        Gradient(inner(u, #M*u), u) = 2*#M*u; Eq(#M, #M.T)
        det(Block([[#M, #N], [0*A, #M]])) = det(#M)**2
        """,
    ),
    "definitions": Feature(
        {
            "a": "Named(#a, #i, #b); Recur(r*#a + k, #b, #l); Recur(#a/r, #b, #l)",
            "l": "Named(#l, #i, #h)",
            "p": "Named(#p, #i, #a)",
            "M": "Named(#M, A, #N); Named(#M, #i, #a)",
            "u": "Named(#u, u, #v); Named(#u, A, #M)",
        },
        """
        Named(#a, #i, #i) = #a
        Named(#a, #i, #b) = #a; Eq(#i, #b)
        Named(#p, #i, #b) <=> #p; Eq(#i, #b)
        Named(Piecewise((#i, #p), (#a, True)), #i, #b) = #a; Not(#p)
        Recur(r + #a, #b, #l + 1) = Recur(r + #a, #b, #l) + #a; Contains(#l, Naturals0)
        0 < Recur(r*#a, #b, #l); Lt(0, #a); Lt(0, #b)
        """,
    ),
    "random": Feature(
        {
            "a": "Expectation(#a*R + #b); Expectation(#a*W); Expectation(#a/(W + #l));"
            "Expectation(#a*Y); Expectation((Y + #a)**2); Variance(#a*W + R); Variance(Y + #a);"
            "Probability(Le(#a, W)); Probability(Lt(#a, Y)); Expectation(Sum(#a, (#i, #l, W)));"
            "Expectation(Piecewise((#a, Lt(R, #l)), (#b, True))); Expectation(#a/(C + #l));"
            "Expectation(SampleMean(#a*W + #b/(R + #l), 2))"
        },
        """
        Expectation(#a*R + #b) = #b
        Expectation(#a*Y + #b*W) = #a*Expectation(Y) + 2*p*#b
        Expectation(#a/W) = #a/2; Eq(p, 1)
        Expectation(SampleMean(#a/C, 2)) = #a; Eq(p, 1)
        Expectation(SampleMean(R/#a, 300)) = 0; Ne(#a, 0)
        0 <= Probability(Lt(#a, Y)) + Variance(Y + #b)
        Variance(#a*W) = 2*#a**2*p*(1 - p)
        Expectation(Y*#a)**2 <= Expectation((Y*#a)**2)
        Expectation(Y*R*#a) = 0
        Probability(Le(#a, Y)) <= Probability(Le(#b, Y)); Le(#b, #a)
        Probability(Lt(#a, W)) + Probability(Le(W, #a)) = 1
        Expectation(Sum(#a*W, (#i, #l, #h))) = Sum(2*p*#a, (#i, #l, #h))
        """,
    ),
}
APART = [{"complex", "matrices"}, {"complex", "random"}]  # Porism refuses these together.
RELATIONS = {"=": "Eq(%s, %s)", "<=": "Le(%s, %s)", "<": "Lt(%s, %s)", "=>": "Implies(%s, %s)"}
RELATIONS["<=>"] = "And(Implies(%s, %s), Implies(%s, %s))"
DOMAINS = {"z": "Complexes", "p": "Interval(0, 1)", "A": "Matrix(d, d)", "B": "Matrix(d, d)"}
DOMAINS |= {"u": "Vector(d)", "v": "Vector(d)", "d": "Naturals"}


class Crossing(NamedTuple):
    statement: str
    assume: tuple[str, ...]
    domains: dict[str, str]
    as_objects: bool

    def arguments(self):
        """For `read_problem`."""
        read = in_objects if self.as_objects else str
        return read(self.statement), self.domains, list(map(read, self.assume))


def crossing(seed):
    random = Random(seed)
    names = random.sample(sorted(FEATURES), random.choice((2, 2, 3)))
    while any(pair <= set(names) for pair in APART):
        names.pop()
    statement, assume = _Writer(random, [FEATURES[name] for name in names]).statement()
    used = set(re.findall(r"\w+", " ".join([statement, *assume])))
    used |= {x for x, users in (("d", "ABuv"), ("p", "CW")) if used & {*users}}
    whole = {x: random.choice(("Integers", "Naturals", "Naturals0")) for x in "nij"}
    domains = {x: domain for x, domain in (DOMAINS | whole).items() if x in used}
    as_objects = random.random() < 0.2
    return Crossing(
        statement, assume, domains, as_objects or bool({"definitions", "random"} & {*names})
    )


class _Writer:
    def __init__(self, random, features):
        self.random, self.features = random, features

    def forms(self, sort):
        feature = self.random.choice(self.features)
        return [form for form in _listed(feature.forms.get(sort, "")) if form]

    def filled(self, template, depth, **holes):
        def part(match):
            if (hole := match[1]) not in holes:
                holes[hole] = self.term(SORTS[hole], depth)
            return holes[hole]

        return re.sub(r"#(\w)", part, template)

    def term(self, sort, depth):
        forms = self.forms(sort) if depth > 0 and self.random.random() < 0.45 else []
        if forms:
            return self.filled(self.random.choice(forms), depth - 1)
        return self.filled(self.random.choice(_listed(LEAVES[sort])), depth)

    def statement(self):
        random = self.random
        law = random.choice(self.features[0].laws.strip().splitlines())
        if random.random() < 0.2:  # One use of a hole gets a filling of its own.
            uses = list(re.finditer(r"(?<=#)[ahMp]", law))
            for use in random.sample(uses, min(len(uses), 1)):
                other = {"a": "c", "h": "l", "M": "N", "p": "q"}[use[0]]
                law = law[: use.start()] + other + law[use.end() :]
        law, *conditions = _listed(self.filled(law, depth=random.choice((1, 1, 2))))
        if conditions and random.random() < 0.6:
            conditions.remove(random.choice(conditions))
        left, sign, right = re.split(r" (=|<=|<|=>|<=>) ", law)
        if sign in ("=", "<=>") and random.random() < 0.5:
            left, right = self.in_context("a" if sign == "=" else "p", left, right)
        statement = RELATIONS[sign] % (left, right, right, left)[: 4 if sign == "<=>" else 2]
        if conditions and random.random() < 0.2:
            statement = f"Implies({conditions.pop()}, {statement})"
        if random.random() < 0.2:
            (statement,) = self.in_context("p", statement)
        return statement, tuple(conditions)

    def in_context(self, sort, *parts):
        forms = [form for form in self.forms(sort) if f"#{sort}" in form] or [f"#{sort}"]
        context = self.filled(self.random.choice(forms), 0, **{sort: "@"})
        return [context.replace("@", f"({part})") for part in parts]


def _listed(text):
    return [part.strip() for part in text.split(";")]
