"""From `Features` to numpy."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardarena.kit.features import Features

_PLACE, _SHARE = np.dtype("<i8"), np.dtype("<f4")


def fill(zeros: NDArray[Any], features: Features) -> NDArray[Any]:
    zeros[np.frombuffer(features.ones.getvalue(), _PLACE)] = 1
    if shares := features.shares.getvalue():
        places = np.frombuffer(features.share_places.getvalue(), _PLACE)
        zeros[places] = np.frombuffer(shares, _SHARE)
    return zeros
