"""Why the arena will not do what a user asks. The Gateway and Web each give these a status."""

from cardarena.errors import BadInput, CardarenaError


class NotFound(BadInput):
    pass


class Taken(BadInput):
    pass


class Unauthenticated(CardarenaError):
    pass


class Forbidden(CardarenaError):
    pass


class NotNow(CardarenaError):
    """The request is well formed, but the arena's state does not allow it."""


class OverLimit(CardarenaError):
    pass
