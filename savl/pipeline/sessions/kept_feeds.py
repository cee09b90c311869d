"""The feeds that a project had open, kept without their secrets so as to be offered again."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Self

from savl.errors import SavlError
from savl.media.live.address import Address, live_address, network_address
from savl.media.live.credentials import Secret, with_password, without_secret
from savl.media.live.resuming import LONGEST_DOWNTIME
from savl.project import private

_LIFE = timedelta(weeks=1)


def fingerprint_of(address: Address) -> str | None:
    """None if it cannot be resumed, which no feed can if the user's private folder is unusable."""
    with suppress(OSError):
        return address.identity and private.fingerprint(address.identity)
    return None


@dataclass(frozen=True)
class KeptFeed:
    fingerprint: str
    name: str
    label: str
    written: str
    lacks: Secret | None
    seen: datetime

    @classmethod
    def of(cls, address: Address, fingerprint: str) -> Self:
        written, lacks = without_secret(address.written)
        return cls(fingerprint, address.name, address.label, written, lacks, datetime.now(UTC))

    @property
    def is_recent(self) -> bool:
        return datetime.now(UTC) - self.seen <= LONGEST_DOWNTIME

    def address(self, secret: str) -> Address:
        """The very feed again. A secret that would make it another is refused."""
        title = self.label or self.name
        if self.lacks and not secret:
            raise SavlError(f"Give the {self.lacks} of {title}, or untick it.")
        address: Address | None
        match self.lacks:
            case "password":
                address = network_address(with_password(self.written, secret))
            case "address":
                address = network_address(secret.strip())
            case None:
                address = live_address(self.written)
        if address is None or fingerprint_of(address) != self.fingerprint:
            raise SavlError(
                f"That is not the {self.lacks or 'device'} that {title} was opened with. "
                "If it has changed, untick the feed and add it anew."
            )
        return address.called(self.label)


def kept_feeds(project: Path) -> private.PrivateRecords[KeptFeed]:
    """By fingerprint."""
    return private.PrivateRecords(project, KeptFeed, _LIFE)
