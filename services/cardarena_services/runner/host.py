"""What one process needs to host bots."""

import threading

from cardarena_services.runner.forks import WarmParent
from cardarena_services.runner.runtime import Runtime
from cardarena_services.runner.workspace import Workspace
from cardarena_services.runtime.settings import Settings


class Host:
    def __init__(self, settings: Settings, runtime: Runtime, *, confined: bool = True) -> None:
        self.settings, self.runtime, self.confined = settings, runtime, confined
        self.workspace = Workspace()
        self._parent: WarmParent | None = None
        self._lock = threading.Lock()

    def warm_parent(self) -> WarmParent:
        with self._lock:
            if self._parent is None or self._parent.lost:
                self._parent = WarmParent(self.runtime.shared_environment())
            return self._parent

    def close(self) -> None:
        if self._parent is not None:
            self._parent.close()
        self.workspace.close()
