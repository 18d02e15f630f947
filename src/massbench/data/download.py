"""Downloads: the only code that touches the network, but for a user's own Dask cluster."""

import hashlib
import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import requests
from requests.adapters import Retry
from requests.utils import get_environ_proxies, select_proxy
from urllib3.exceptions import InvalidHeader

from massbench.data.catalogue import DataFile
from massbench.data.store import source_path
from massbench.errors import MassbenchError, counted
from massbench.files import write_atomically
from massbench.progress import progress

ATTEMPTS = 3
PAUSE = 0.3  # seconds, growing with each attempt
LONGEST_WAIT = 60  # seconds: a server that asks for more is given up
CONNECT_TIMEOUT, READ_TIMEOUT = 3.0, 10.0


class DownloadError(MassbenchError):
    """One attempt failed, and another may be worth making."""


class BusyError(DownloadError):
    """The server says how long to wait before the next attempt."""

    def __init__(self, message: str, seconds: float) -> None:
        super().__init__(message)
        self.seconds = seconds


class RefusedError(DownloadError):
    """The file is not to be had at this address."""


class UnreachableError(RefusedError):
    """No server answered."""


def download_all(sources: Sequence[DataFile]) -> list[DownloadError | None]:
    """Bring each file into the cache, and return what went wrong with each, if anything.

    All go at once, so that a dead network costs one time-out and not one for each file.
    """
    distinct = {source.file: source for source in sources}  # Two tables may share a file.
    size, stop = sum(source.size for source in distinct.values()), threading.Event()
    with (
        progress(
            f"downloading {counted(len(distinct), 'file')}, {size / 1e6:.1f} MB", size
        ) as advance,
        ThreadPoolExecutor(max(len(distinct), 1)) as pool,
    ):
        try:
            results = pool.map(partial(_download, advance=advance, stop=stop), distinct.values())
            failures = dict(zip(distinct, results, strict=True))
        finally:
            stop.set()  # After Ctrl-C, no thread sits out its wait.
    return [failures[source.file] for source in sources]


def _download(
    source: DataFile, advance: Callable[[int], None], stop: threading.Event
) -> DownloadError | None:
    mirror = os.environ.get("MASSBENCH_MIRROR")
    failure = None
    for address in [f"{mirror.rstrip('/')}/{source.file}"] if mirror else source.urls:
        asked = 0.0
        for attempt in range(ATTEMPTS):
            if stop.wait(max(attempt * PAUSE, asked)):
                return failure
            try:
                _keep(source, _get(address, source.size, advance))
                return None
            except DownloadError as error:
                failure, asked = error, error.seconds if isinstance(error, BusyError) else 0.0
                if isinstance(error, RefusedError):
                    break
    return failure


def _get(address: str, size: int, advance: Callable[[int], None]) -> bytes:
    url = urlsplit(address)
    if url.scheme not in ("http", "https"):
        path = Path(url2pathname(url.path) if url.scheme == "file" else address).expanduser()
        try:
            return path.read_bytes()
        except OSError as error:
            raise RefusedError(f"{path}: {error.strerror}") from error

    # Messages name hosts alone, since the address of a mirror or proxy may hold a password.
    proxy, content = _proxy_name(address), bytearray()
    host = f"{url.hostname} (through the proxy {proxy})" if proxy else str(url.hostname)
    try:
        response = requests.get(address, stream=True, timeout=(CONNECT_TIMEOUT, READ_TIMEOUT))
    except requests.exceptions.SSLError as error:
        raise RefusedError(f"no secure connection to {host}: check its certificate") from error
    except requests.RequestException as error:
        if proxy and isinstance(error, requests.exceptions.ProxyError | ValueError):
            cure = f"check {url.scheme.upper()}_PROXY"
            raise UnreachableError(f"the proxy {proxy} is down or refuses: {cure}") from error
        if "Connection aborted" in str(error):
            raise DownloadError(f"{host} dropped the connection") from error
        raise UnreachableError(f"no answer from {host}") from error
    with response:
        if not response.ok:
            raise _refusal(response, host)
        try:
            for chunk in response.iter_content(1 << 16):
                content += chunk
                advance(len(chunk))
                if len(content) > size:
                    raise RefusedError(f"{host} sent more than the {size} bytes expected")
        except requests.RequestException as error:
            advance(-len(content))
            raise DownloadError(f"the transfer from {host} stalled or was cut off") from error
    return bytes(content)


def _proxy_name(address: str) -> str:
    """The host and port of the proxy that the environment sets for this address, if any."""
    proxy = select_proxy(address, get_environ_proxies(address)) or ""
    return proxy.rpartition("@")[2].rpartition("//")[2].rstrip("/")


def _refusal(response: requests.Response, host: str) -> DownloadError:
    answer = f"{host} answered {response.status_code} {response.reason}"
    if response.status_code < 500 and response.status_code not in (408, 429):
        return RefusedError(answer)
    try:
        seconds = Retry().parse_retry_after(response.headers.get("Retry-After", "0"))
    except (InvalidHeader, ValueError, OverflowError):
        seconds = 0
    if seconds > LONGEST_WAIT:
        return RefusedError(f"{answer}: try again in {seconds / 60:.0f} min")
    return BusyError(answer, seconds)


def _keep(source: DataFile, content: bytes) -> None:
    if (found := hashlib.sha256(content).hexdigest()) != source.sha256:
        raise DownloadError(f"wrong bytes: SHA-256 {found}, expected {source.sha256}")
    try:
        write_atomically(source_path(source), content)
    except OSError as error:
        where = source_path(source).parent
        raise RefusedError(f"cannot write to {where}: {error.strerror}") from error
