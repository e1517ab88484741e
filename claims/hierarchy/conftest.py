from claims.hierarchy.setting import PAPER, REAL_IMAGES
from fixtures.hierarchy.cases import setting
