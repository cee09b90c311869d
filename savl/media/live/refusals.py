"""Why a live source cannot be opened, in words that hold none of its address's secrets."""

import socket
import ssl
from http import HTTPStatus

from savl.errors import SavlError

PIPE_ADVICE = "Have FFmpeg pipe it in: `ffmpeg -i SOURCE -c copy -f mpegts - | savl log -`"
TOO_SLOW = "nothing arrived in time"

_DENIALS: dict[int, str] = {
    HTTPStatus.UNAUTHORIZED: "the user name or password is wrong or missing",
    HTTPStatus.FORBIDDEN: "access is forbidden, perhaps because a token or key has expired",
}


class AccessError(SavlError):
    """A certificate or a password has been refused. Waiting is not likely to put that right."""


class CertificateError(AccessError):
    """A server is not known to be who it should be."""


class Refusals:
    """Words the failures of one connection, and keeps one that happened out of FFmpeg's sight."""

    def __init__(self, source: str) -> None:
        self._source = source
        self.noted: SavlError | None = None

    def note(self, error: SavlError) -> None:
        """The latest is kept, unless an earlier one needs the user to act."""
        if isinstance(error, CertificateError) or not isinstance(self.noted, AccessError):
            self.noted = error

    def because(self, cause: str, kind: type[SavlError] = SavlError) -> SavlError:
        return kind(f"{self._source} cannot be opened: {cause}.")

    def of_status(self, status: int, by: str | None = None) -> SavlError:
        """For an answer in HTTP or RTSP, from the source's own server or `by` another."""
        code = f"({status} from {by})" if by else f"({status})"
        if status in _DENIALS:
            return self.because(f"{_DENIALS[status]} {code}", AccessError)
        if status in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE):
            return self.because(f"the server has nothing at that path {code}")
        return self.because(f"the server answered with an error {code}")

    def of_network(self, error: OSError) -> SavlError:
        if isinstance(error, socket.gaierror):
            return self.because("its host's name was not found")
        if isinstance(error, TimeoutError):
            return self.because(TOO_SLOW)
        if isinstance(error, ssl.SSLError):
            return self.because("it hung up, or does not answer in TLS 1.2 or later")
        return self.because(error.strerror or "the connection failed")
