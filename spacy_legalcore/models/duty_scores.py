"""From a reading's probabilities to the probability that its whole row is right."""

from typing import NamedTuple

import numpy
from numpy.typing import NDArray

_EDGE = 1e-4


class Evidence(NamedTuple):
    """How sure the reader is of each thing that a right row needs."""

    trigger: float
    modality: float
    party: float
    action: float
    has_party: bool

    def features(self) -> NDArray:
        """A calibration has one weight for each."""
        sure = numpy.clip([numpy.prod(self[:4]), *self[:4]], _EDGE, 1 - _EDGE)
        return numpy.array([1.0, *numpy.log(sure / (1 - sure)), self.has_party])

    def score(self, calibration: list[float] | None) -> float:
        return float(1 / (1 + numpy.exp(-self.features() @ (calibration or UNCALIBRATED))))


# The product of the four probabilities.
UNCALIBRATED = [0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0]
N_WEIGHTS = len(UNCALIBRATED)
