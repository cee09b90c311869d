"""Opening a live source with FFmpeg, or saying plainly why it cannot be opened."""

import ssl
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from http import HTTPStatus

import av
from av.container import InputContainer

from savl.errors import SavlError
from savl.media.limits import DECODER_LIMITS
from savl.media.live.address import Address
from savl.media.live.loopback import Relay
from savl.media.live.refusals import TOO_SLOW, AccessError, CertificateError, Refusals

OPENING_SECONDS = 20.0
ANALYSED_SECONDS = 1

_RELAYED = "http://", "https://", "rtsps://", "rtmps://"
_STATUSES: dict[type[Exception], int] = {
    av.HTTPUnauthorizedError: HTTPStatus.UNAUTHORIZED,
    av.HTTPForbiddenError: HTTPStatus.FORBIDDEN,
    av.HTTPNotFoundError: HTTPStatus.NOT_FOUND,
}


@contextmanager
def open_address(address: Address) -> Iterator[InputContainer]:
    """Raises `SavlError`, without the address's secrets, if it cannot be opened.

    FFmpeg passes over a segment that it cannot have. So leaving raises too, if one was refused
    for its certificate or its password.
    """
    refusals = Refusals(address.name)
    if address.url.startswith("rtsp") and (authorities := ssl.get_default_verify_paths().cafile):
        address = replace(address, options={**address.options, "ca_file": authorities})
    with ExitStack() as opened:
        if address.url.startswith(_RELAYED):
            relay = opened.enter_context(_relay(address, refusals))
            address = replace(address, url=relay.url, options={**address.options, **relay.options})
        try:
            container = opened.enter_context(_open_first(address))
        except av.FFmpegError as error:
            # FFmpeg's own message quotes the URL.
            raise refusals.noted or _explained(error, refusals) from None
        # A playlist can do without a missing variant, but a suspect server is always reported.
        if not isinstance(refusals.noted, CertificateError):
            refusals.noted = None
            yield container
    if isinstance(refusals.noted, AccessError):
        raise refusals.noted


def _relay(address: Address, refusals: Refusals) -> Relay:
    # These are slow to import, and most commands never need them.
    from httpx2 import InvalidURL

    from savl.media.live.trust import Trust
    from savl.media.live.tunnel import Tunnel
    from savl.media.live.web_relay import WebRelay

    trust, timeout = Trust(address.trusted, refusals), max(OPENING_SECONDS, address.silence)
    try:
        kind = WebRelay if address.url.startswith("http") else Tunnel
        return kind(address.url, trust, refusals, timeout)
    except InvalidURL, ValueError:
        cause = "it is not a valid address. In a password, write / as %2F, ? as %3F and # as %23"
        raise refusals.because(cause) from None


def _open_first(address: Address) -> InputContainer:
    *preferred, last = address.options, *address.fallbacks
    for options in preferred:
        with suppress(av.FFmpegError):
            return _open(address, options)
    return _open(address, last)


def _open(address: Address, options: Mapping[str, str]) -> InputContainer:
    return av.open(
        address.url,
        format=address.format,
        options=DECODER_LIMITS,
        container_options={"analyzeduration": str(ANALYSED_SECONDS * av.time_base), **options},
        timeout=(OPENING_SECONDS, address.silence),
    )


def _explained(error: av.FFmpegError, refusals: Refusals) -> SavlError:
    if status := _STATUSES.get(type(error)):
        return refusals.of_status(status)
    if isinstance(error, av.ExitError):
        return refusals.because(TOO_SLOW)
    if isinstance(error, av.InvalidDataError):
        return refusals.because("what it sends is not video that SAVL can read")
    return refusals.because(str(error.strerror))
