from claims.sparse_nets.setting import PAPER
from fixtures.sparse_nets.cases import attempts, exact_law, recoveries
