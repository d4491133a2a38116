"""One analysis over many files and a grid of parameters, on this machine or a Dask cluster."""

from sightwalk.core.batch.folder import Run
from sightwalk.core.batch.kinds import KINDS
from sightwalk.core.batch.running import Batch, run_batch

__all__ = ["KINDS", "Batch", "Run", "run_batch"]
