"""The Celery broker. It only wakes workers: the database says what there is to do."""

from pathlib import Path
from typing import Any

from celery import Celery
from kombu.transport import TRANSPORT_ALIASES

from cardarena_services.runtime.settings import Settings

PLAY_MATCH = "cardarena.play_match"
FILESYSTEM = "filesystem://"
"""Followed by a folder, as a broker URL."""
TRANSPORT_ALIASES["filesystem"] = "cardarena_services.runtime.folder_transport:Transport"


def celery_app(settings: Settings) -> Any:
    url = settings.required("broker_url")
    transport: dict[str, object] = {
        "socket_timeout": 10,
        "socket_connect_timeout": 2,
        # An acknowledgement that fails to reach Redis would hold its worker's slot for good.
        "ack_emulation": False,
    }
    if url.startswith(FILESYSTEM):
        folder = Path(url.removeprefix(FILESYSTEM))
        folder.mkdir(parents=True, exist_ok=True)
        url, transport = f"{FILESYSTEM}localhost", {"folder": str(folder)}
    app = Celery("cardarena", broker=url, set_as_current=False)
    app.conf.update(
        broker_transport_options=transport,
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        # A lost task is sent again from the database, so none needs acknowledging late.
        task_acks_late=False,
        task_publish_retry=False,
        task_ignore_result=True,
        accept_content=["json"],
        worker_enable_remote_control=False,
        worker_hijack_root_logger=False,
        worker_redirect_stdouts=False,
    )
    return app
