from claims.lasso.setting import PAPER
from fixtures.lasso.cases import inputs, labels
from fixtures.lasso.embeddings import accuracies
from fixtures.lasso.optima import optimum
from fixtures.lasso.training import mirror_shares, wide_networks
