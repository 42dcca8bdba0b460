"""The main process of `serve`, which holds the port and keeps the workers running."""

import signal
import socket
import time
from multiprocessing.context import SpawnProcess

from django.core.management import CommandError

from config.ops.worker import GRACE_SECONDS, STOP_SIGNALS, Stop, run_worker


def listen(host: str, port: int) -> socket.socket:
    """Return the socket that all the workers share."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        both = host == "::" and socket.has_dualstack_ipv6()
        return socket.create_server((host, port), family=family, dualstack_ipv6=both)
    except OSError as error:
        raise CommandError(f"Can't listen on {host} port {port}: {error.strerror}") from error


def supervise(listener: socket.socket, host: str, count: int) -> None:
    """Keep that many workers on the socket until told to stop."""
    stop = Stop()
    workers: list[SpawnProcess] = []
    for number in STOP_SIGNALS:
        if signal.getsignal(number) is not signal.SIG_IGN:  # As under nohup.
            signal.signal(number, stop.ask)
    while not stop.asked:
        workers = [worker for worker in workers if worker.is_alive()]
        for _ in range(count - len(workers)):
            workers.append(SpawnProcess(target=run_worker, args=[listener, host]))
            workers[-1].start()
        time.sleep(0.25)
    listener.close()
    for worker in workers:
        worker.terminate()
    for worker in workers:
        worker.join(GRACE_SECONDS + 2)
        worker.kill()
