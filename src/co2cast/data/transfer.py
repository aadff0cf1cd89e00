"""One file over HTTP: who asks, when to ask again, how far it has come, and why it failed.

Requests carry the user agent `co2cast/<version>`, since Zenodo has turned away clients that do not
name themselves. They follow HTTPS_PROXY, HTTP_PROXY and REQUESTS_CA_BUNDLE.

A refusal (401, 403, 451), a missing file (404, 410) or a reply that is not the file gets one
attempt, and 429 or 503 three. Other server errors and broken connections get three, or one for a
file that may be missing. Between attempts the client waits as `Retry-After` or `X-RateLimit-Reset`
asks, or else 2 and then 4 seconds. Asked for over 90 seconds, it gives up and says when to return.

A silent server gets `timeout` seconds, but for a file that may be missing at most 5 to connect and
15 to speak. A host that is silent, throttled or out of service is not asked for further such files
in that run. Naming the file as a target gives it the full time. A slow file may take as long as it
needs.
"""

import math
import time
from contextlib import suppress
from importlib import metadata
from typing import IO, Any, Self
from urllib.parse import urlsplit

import requests
from requests.adapters import HTTPAdapter
from urllib3 import BaseHTTPResponse, Retry, exceptions

from co2cast.core.errors import InputError
from co2cast.data.limits import check_size
from co2cast.pipeline.job import say

ATTEMPTS = 3
BACKOFF = 2.0  # seconds times the attempt, before a retry for which the server names no time
LONGEST_WAIT = 90  # seconds. Zenodo counts requests by the minute
BRIEF = (
    5.0,
    15.0,
)  # seconds to connect and to hear from the server, for a file that may be missing
PROGRESS_EVERY = 5.0  # seconds

BUSY = (429, 503)


class HostError(InputError):
    """A failure that the host's other files would meet as well."""


class Patience(Retry):
    """Waits as long as the server asks, and says so. Asked for too long, it gives up at once."""

    def get_retry_after(self, response: BaseHTTPResponse) -> float | None:
        with suppress(exceptions.InvalidHeader):
            if (seconds := super().get_retry_after(response)) is not None:
                return seconds
        reset = response.headers.get("X-RateLimit-Reset", "")  # Zenodo's, in Unix time
        if response.status == 429 and reset.isdecimal():
            return max(0, float(reset) - time.time())
        return None

    def get_backoff_time(self) -> float:
        return BACKOFF * len(self.history)

    def increment(self, method: Any = None, url: Any = None, *others: Any, **keys: Any) -> Self:
        response = keys.get("response")
        wait = self.get_retry_after(response) or 0 if response else 0
        if wait > LONGEST_WAIT:
            raise exceptions.MaxRetryError(keys["_pool"], url)
        retry = super().increment(method, url, *others, **keys)
        if wait:
            say(f"{keys['_pool'].host} is busy. Waiting {math.ceil(wait)} s, as it asks.")
        return retry


def get(url: str, file: IO[bytes], label: str, timeout: float, *, brief: bool = False) -> None:
    """Write what is at an address into a file, which progress is told by `label`.

    `brief` gives up soon on a silent server, and asks again only one that says it is busy.
    """
    errors = 0 if brief else None
    retry = Patience(
        total=ATTEMPTS - 1,
        connect=errors,
        read=errors,
        other=0,
        status_forcelist=BUSY if brief else (*BUSY, 500, 502, 504),
        raise_on_status=False,
    )
    connect, read = (min(timeout, limit if brief else math.inf) for limit in BRIEF)
    try:
        _transfer(url, file, label, retry, (connect, read))
    except (requests.RequestException, exceptions.HTTPError) as error:
        raise HostError(_failure(_host(url), error)) from None


def _transfer(
    url: str, file: IO[bytes], label: str, retry: Retry, timeout: tuple[float, float]
) -> None:
    with requests.Session() as session:
        session.headers["User-Agent"] = f"co2cast/{metadata.version('co2cast')}"
        for scheme in ("http://", "https://"):
            session.mount(scheme, HTTPAdapter(max_retries=retry))
        with session.get(url, stream=True, timeout=timeout) as reply:
            if reply.status_code != 200:
                is_general = reply.status_code == 429 or reply.status_code >= 500
                raise (HostError if is_general else InputError)(_refusal(reply))
            try:
                return _save(reply, file, label)
            except (exceptions.ProtocolError, exceptions.ReadTimeoutError) as error:
                # urllib3 has handed over the stream by now, and cannot start again by itself.
                retry = reply.raw.retries.increment("GET", url, error=error)
    retry.sleep()
    return _transfer(url, file, label, retry, timeout)


def _save(reply: requests.Response, file: IO[bytes], label: str) -> None:
    file.seek(0)
    file.truncate()
    announced = reply.raw.length_remaining or 0
    check_size(label, announced)
    spoke = time.monotonic()
    while chunk := reply.raw.read1(2**16, decode_content=True):
        file.write(chunk)
        check_size(label, file.tell())
        if time.monotonic() - spoke > PROGRESS_EVERY:
            whole = f" of {math.ceil(announced / 1000):,}" if announced else ""
            say(f"downloading {label}: {reply.raw.tell() // 1000:,}{whole} kB")
            spoke = time.monotonic()


def _host(url: str) -> str:
    return urlsplit(url).netloc.rpartition("@")[2]


def _refusal(reply: requests.Response) -> str:
    host, code = _host(reply.url), reply.status_code
    status = f"HTTP {code} {reply.reason}".strip()
    if code in (401, 403, 451):
        return f"{host} refused the request ({status}). A browser may be let in."
    if code in (404, 410):
        return f"The file was not found at {host} ({status}). Check the address."
    if code != 429 and code < 500:
        return f"{host} answered with {status}. Check the address."
    wait = Patience().get_retry_after(reply.raw) or 0
    minutes = math.ceil(wait / 60)
    when = f"in {minutes:,} minutes" if minutes > 1 else "in a minute" if wait else "later"
    state = "has throttled the requests" if code == 429 else "is out of service"
    return f"{host} {state} ({status}). Run again {when}."


def _failure(host: str, error: BaseException) -> str:
    """Name the cause that lies under the wrappings of requests and urllib3."""
    if error.args and isinstance(error.args[0], exceptions.HTTPError):
        error = error.args[0]
    if isinstance(error, exceptions.MaxRetryError):
        error = error.reason or error
    match error:
        case exceptions.ProxyError():
            return f"The proxy gave no connection to {host}. Check HTTPS_PROXY and HTTP_PROXY."
        case exceptions.NameResolutionError():
            return f"There is no network, or no such host as {host}. Run again online."
        case exceptions.NewConnectionError(__cause__=ConnectionRefusedError()):
            return (
                f"{host} cannot be reached: it is down, or the network blocks it. Run again later."
            )
        case exceptions.NewConnectionError():
            return f"There is no network route to {host}. Run again online."
        case exceptions.ConnectTimeoutError():
            return f"Connecting to {host} timed out, as if there were no network. Run again online."
        case exceptions.TimeoutError():
            return f"{host} timed out. Run again later."
        case exceptions.SSLError():
            return f"No secure connection to {host}. Behind a proxy, set REQUESTS_CA_BUNDLE."
        case exceptions.ProtocolError():
            return f"The connection to {host} was cut before the end. Run again later."
    return f"The download from {host} failed: {str(error).rstrip('.')}."
