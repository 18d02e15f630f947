"""Downloads: the only code that touches the network, but for a user's own Dask cluster."""

import hashlib
import os
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import requests

from massbench.data.catalogue import DataFile
from massbench.data.store import source_path
from massbench.errors import MassbenchError
from massbench.files import write_atomically
from massbench.progress import progress

ATTEMPTS = 3
PAUSE = 0.3  # seconds, growing with each attempt
CONNECT_TIMEOUT, READ_TIMEOUT = 3.0, 10.0


class DownloadError(MassbenchError):
    """One attempt failed, and another may be worth making."""


class RefusedError(DownloadError):
    """The file is not to be had at this address."""


class UnreachableError(RefusedError):
    """No server answered."""


def download_all(sources: Sequence[DataFile]) -> list[DownloadError | None]:
    """Bring each file into the cache, and return what went wrong with each, if anything.

    All go at once, so that a dead network costs one time-out and not one for each file.
    """
    size = sum(source.size for source in sources)
    with (
        progress(f"downloading {len(sources)} file(s), {size / 1e6:.1f} MB", size) as advance,
        ThreadPoolExecutor(max(len(sources), 1)) as pool,
    ):
        return list(pool.map(partial(_download, advance=advance), sources))


def _download(source: DataFile, advance: Callable[[int], None]) -> DownloadError | None:
    mirror = os.environ.get("MASSBENCH_MIRROR")
    failure = None
    for address in [f"{mirror.rstrip('/')}/{source.file}"] if mirror else source.urls:
        for attempt in range(ATTEMPTS):
            time.sleep(attempt * PAUSE)
            try:
                _keep(source, _get(address, source.size, advance))
                return None
            except DownloadError as error:
                failure = error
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

    # Messages name the host alone, since a mirror's address may hold a password.
    host, content = url.hostname, bytearray()
    try:
        response = requests.get(address, stream=True, timeout=(CONNECT_TIMEOUT, READ_TIMEOUT))
    except requests.exceptions.SSLError as error:
        raise RefusedError(f"no secure connection to {host}: check its certificate") from error
    except requests.RequestException as error:
        if "Connection aborted" in str(error):
            raise DownloadError(f"{host} dropped the connection") from error
        raise UnreachableError(f"no answer from {host}") from error
    with response:
        if not response.ok:
            passing = response.status_code >= 500 or response.status_code in (408, 429)
            kind = DownloadError if passing else RefusedError
            raise kind(f"{host} answered {response.status_code} {response.reason}")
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


def _keep(source: DataFile, content: bytes) -> None:
    if (found := hashlib.sha256(content).hexdigest()) != source.sha256:
        raise DownloadError(f"wrong bytes: SHA-256 {found}, expected {source.sha256}")
    try:
        write_atomically(source_path(source), content)
    except OSError as error:
        where = source_path(source).parent
        raise RefusedError(f"cannot write to {where}: {error.strerror}") from error
