from concurrent.futures import ThreadPoolExecutor
from threading import Event

from cardarena_services.runtime.broker import PLAY_MATCH, celery_app
from cardarena_services.runtime.settings import Settings


def test_racing_readers_of_a_folder_get_each_message_whole_and_once(tmp_path):
    settings, sent = Settings(broker_url=f"filesystem://{tmp_path}"), Event()

    def read():
        taken = []
        with celery_app(settings).connection() as connection:
            channel = connection.channel()
            while True:
                all_sent = sent.is_set()
                if message := channel.basic_get("house", no_ack=True):
                    taken.append(message.decode()[0][0])
                elif all_sent:
                    return taken

    with ThreadPoolExecutor(3) as pool:
        readers = [pool.submit(read) for _ in range(3)]
        try:
            app = celery_app(settings)
            for number in range(100):
                app.send_task(PLAY_MATCH, args=[number, "x" * 50_000], queue="house")
        finally:
            sent.set()
    assert sorted(number for reader in readers for number in reader.result()) == list(range(100))
