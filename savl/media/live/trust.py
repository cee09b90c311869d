"""Checking a sender's certificate, before anything is sent to it.

FFmpeg is not left to do this. The GnuTLS in PyAV's wheel looks for authorities only where Red Hat
keeps them, FFmpeg does not pass others on to a playlist's segments, and it cannot accept one
certificate whatever its name and dates.
"""

import hashlib
import os
import ssl
from collections.abc import Callable, Collection
from functools import cached_property
from typing import Any

import truststore

from savl.media.live.refusals import CertificateError, Refusals

_FAULTS = {  # By OpenSSL's numbers. macOS and Windows give their own words.
    9: "it is not valid yet",
    10: "it has expired",
    18: "it is self-signed",
    19: "it is signed by an authority that this computer does not trust",
    20: "it is signed by an authority that this computer does not trust",
    62: "it is for another name",
    64: "it is for another name",
}
_CIPHERS = "DEFAULT:@SECLEVEL=1"
"""More than Python's own few, since cameras keep the ciphers that they were sold with."""


class Trust:
    """Accepts what the system trusts, and any certificate that has one of the `fingerprints`."""

    def __init__(self, fingerprints: Collection[str], refusals: Refusals) -> None:
        self._refusals = refusals
        self._pinned = _PinnedContext(ssl.PROTOCOL_TLS_CLIENT)
        self._pinned.pin(fingerprints)
        self._faults: dict[str, str] = {}
        """For each server whose certificate the system has refused, why."""

    def connect[T](self, server: str, attempt: Callable[[ssl.SSLContext], T]) -> T:
        """Return what `attempt` makes with a context that accepts the server's certificate.

        Args:
            server: Its host and port, as they may be shown.
            attempt: Connects with the context's `wrap_socket`, and lets its errors through.
        """
        if server not in self._faults:
            try:
                return attempt(self._system)
            except ssl.SSLCertVerificationError as error:
                fault = _FAULTS.get(error.verify_code) or error.verify_message.rstrip(".")
                self._faults[server] = fault
        try:
            return attempt(self._pinned)
        except _UnknownCertificateError as unknown:
            raise self._refusals.because(
                f"the certificate of {server} is not trusted, as {self._faults[server]}. If you "
                "are sure that it is your sender's, trust that one certificate by ending the "
                f"address with #trust={unknown.fingerprint} (its SHA-256 fingerprint)",
                CertificateError,
            ) from None

    @cached_property
    def _system(self) -> ssl.SSLContext:
        context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        context.set_ciphers(_CIPHERS)
        if authorities := os.environ.get("SSL_CERT_FILE"):  # Otherwise only Linux would read it.
            try:
                context.load_verify_locations(authorities)
            except OSError:
                cause = f"SSL_CERT_FILE names {authorities}, which is not a file of certificates"
                raise self._refusals.because(cause) from None
        return context


class _UnknownCertificateError(Exception):
    def __init__(self, fingerprint: str) -> None:
        self.fingerprint = fingerprint


class _PinnedContext(ssl.SSLContext):
    """Accepts certain certificates, whatever their names, dates and signatures, and no others."""

    def pin(self, fingerprints: Collection[str]) -> None:
        self._fingerprints = fingerprints
        self.check_hostname = False
        self.verify_mode = ssl.CERT_NONE
        self.set_ciphers(_CIPHERS)

    def wrap_socket(self, *arguments: Any, **details: Any) -> ssl.SSLSocket:
        connection = super().wrap_socket(*arguments, **details)
        fingerprint = hashlib.sha256(connection.getpeercert(binary_form=True) or b"").hexdigest()
        if fingerprint not in self._fingerprints:
            connection.close()
            raise _UnknownCertificateError(fingerprint)
        return connection
