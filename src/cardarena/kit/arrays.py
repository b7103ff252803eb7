"""From marks to numpy."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardarena.kit.sparse_features import Marks

_PLACE, _SHARE = np.dtype("<i8"), np.dtype("<f4")


def fill(zeros: NDArray[Any], marks: Marks) -> NDArray[Any]:
    zeros[np.frombuffer(marks.ones.getvalue(), _PLACE)] = 1
    if shares := marks.shares.getvalue():
        zeros[np.frombuffer(marks.share_places.getvalue(), _PLACE)] = np.frombuffer(shares, _SHARE)
    return zeros
