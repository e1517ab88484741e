from claims.depth.setting import PAPER
from fixtures.depth.plane import plane
from fixtures.depth.training import train
