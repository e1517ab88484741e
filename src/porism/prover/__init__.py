"""Decide identities and inequalities: proved, refuted, vacuous or inconclusive."""

from porism.prover.driver.decision import Decision, Verdict
from porism.prover.driver.interface import attack, decide, typeset

__all__ = ["Decision", "Verdict", "attack", "decide", "typeset"]
