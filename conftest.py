"""One thread a process, set before numpy or torch loads: the workers supply the parallelism."""

import gc
import os

for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
    os.environ[variable] = "1"

# Loading the claims makes many objects and little garbage.
gc.set_threshold(20_000)
