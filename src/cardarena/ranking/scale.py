"""The scales that ratings and intervals are stated in."""

import math

Z_95 = 1.959964
"""Standard errors on either side of a 95% interval."""

ELO_PER_LOGIT = 400 / math.log(10)
