"""One analysis over many files and a grid of parameters, on this machine or a Dask cluster."""

from sightwalk.core.batch.folder import BatchRun
from sightwalk.core.batch.kinds import KINDS
from sightwalk.core.batch.running import Batch, run_batch

__all__ = ["KINDS", "Batch", "BatchRun", "run_batch"]
