"""The live sources of a session, each a clip of the project from its first picture on."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from itertools import count
from typing import NamedTuple

from savl.errors import SavlError, explanation
from savl.media.live.address import Address, checked_label
from savl.media.live.feed import Feed, FeedStatus
from savl.pipeline.logbook import Logbook
from savl.pipeline.sessions.connecting import Connecting, await_first_tries
from savl.pipeline.sessions.heap import release_free_memory
from savl.pipeline.sessions.kept_feeds import KeptFeed, fingerprint_of, kept_feeds
from savl.project.sources import Clip

_SECONDS_BETWEEN_TICKS = 0.5
_TICKS_BETWEEN_RELEASES = 20
_TICKS_BETWEEN_RENEWALS = 1200


class ListedFeed(NamedTuple):
    """A feed that is running, or that is awaited and so is not yet a source."""

    id: str
    name: str
    label: str
    is_awaited: bool


class Feeds:
    """Threads may share it. Iterating gives the source of each feed that has sent a picture.

    Args:
        on_source: Told of each feed that becomes a source after `open` has returned.
        on_tick: Called every so often, since a signal that is lost announces nothing.
    """

    def __init__(
        self, logbook: Logbook, on_source: Callable[[Clip], object], on_tick: Callable[[], None]
    ) -> None:
        self._logbook = logbook
        self._on_source, self._on_tick = on_source, on_tick
        self._kept = kept_feeds(logbook.project.folder)
        # Both are replaced and never changed, so that they can be read without the lock.
        self._feeds: dict[str, Feed] = {}
        self._awaited: dict[str, Connecting] = {}
        self._changing = threading.RLock()
        self._faults: list[str] = []
        self._closed = threading.Event()
        self._ticker = threading.Thread(target=self._watch, name="Watching feeds", daemon=True)

    def __iter__(self) -> Iterator[str]:
        return iter(self._feeds)

    @property
    def problems(self) -> list[str]:
        statuses = (feed.status() for feed in self._feeds.values())
        problems = [problem for status in statuses for problem in status.problems]
        return [*problems, *map(_waiting_for, self._awaited.values()), *self._faults]

    @property
    def live(self) -> bool:
        """Whether more pictures may come."""
        may_connect = any(each.may_connect for each in self._awaited.values())
        return may_connect or any(feed.tape.live for feed in self._feeds.values())

    @property
    def listed(self) -> list[ListedFeed]:
        running = [(id_, feed.address) for id_, feed in self._feeds.items() if feed.tape.live]
        awaited = [(id_, each.address) for id_, each in self._awaited.items()]
        return [
            ListedFeed(id_, address.name, address.label, id_ not in self._feeds)
            for id_, address in (*running, *awaited)
        ]

    @property
    def notices(self) -> list[str]:
        """Which feeds go on in an earlier recording, and which never can."""
        resumed = [
            f"{feed.address.title} goes on in its recording of "
            f"{feed.tape.manifest.began.astimezone():%H:%M}. --new-recording begins another."
            for feed in self._feeds.values()
            if feed.tape.resumed_at
        ]
        return resumed + [
            f"{address.title} cannot be resumed after a restart, since your private folder cannot "
            "be written. SAVL_STATE moves it."
            for address in self._addresses()
            if address.identity and not fingerprint_of(address)
        ]

    def status(self, source: str) -> FeedStatus | None:
        return self._feeds[source].status() if source in self._feeds else None

    def open(
        self, addresses: Sequence[Address], *, resume: bool, one_is_needed: bool
    ) -> dict[Address, Clip]:
        """Connect to all at once, and return those that answer. The rest are awaited."""
        attempts = [Connecting(each, partial(self._connect, resume=resume)) for each in addresses]
        self._awaited = {each.id: each for each in attempts}
        await_first_tries(attempts)
        if one_is_needed and not any(each.feed for each in attempts):
            raise SavlError(" ".join(dict.fromkeys(each.problem or "" for each in attempts)))
        opened = dict(self._take_connected())
        self._keep()
        return opened

    def watch(self) -> None:
        """Begin to call `on_source` and `on_tick`."""
        self._ticker.start()

    def add(self, address: Address, *, resume: bool = True) -> Clip:
        """Connect to one more, or raise `SavlError` if it does not answer."""
        if any(each.identity == address.identity for each in self._addresses() if each.identity):
            raise SavlError("That feed is open already.")
        feed = self._connect(address, resume=resume)
        with self._changing, ExitStack() as undoing:
            undoing.callback(feed.close)
            if self._closed.is_set():
                raise SavlError("SAVL is stopping.")
            self._on_source(clip := self._take(feed))
            self._keep()
            undoing.pop_all()
        return clip

    def rename(self, id_: str, label: str) -> None:
        with self._changing:
            if id_ not in self._feeds:
                raise SavlError("Only a feed that is being received can be renamed.")
            self._feeds[id_].rename(checked_label(label))
            self._keep()

    def stop(self, id_: str) -> None:
        """Finish one feed's recording, or stop awaiting it. It is not offered at the next start."""
        with self._changing:
            if awaited := self._awaited.get(id_):
                awaited.cancel()
                self._awaited = {key: each for key, each in self._awaited.items() if key != id_}
                address = awaited.address
            elif feed := self._feeds.get(id_):
                feed.close()
                address = feed.address
            else:
                raise SavlError("That feed is not open.")
            if fingerprint := fingerprint_of(address):
                self._kept.discard(fingerprint)

    def close(self) -> None:
        self._closed.set()
        # Each is finished, even if another's closing is interrupted.
        with self._changing, ExitStack() as closing:
            for feed in self._feeds.values():
                closing.callback(feed.close)
            for each in self._awaited.values():
                closing.callback(each.cancel)
            self._awaited = {}
        if self._ticker.is_alive():
            self._ticker.join()

    def _connect(self, address: Address, *, resume: bool) -> Feed:
        options = self._logbook.options
        return Feed(
            address,
            self._logbook.project.recordings,
            record=options.record,
            sound=options.sound,
            fingerprint=fingerprint_of(address),
            resumes=resume,
        )

    def _take_connected(self) -> Iterator[tuple[Address, Clip]]:
        for id_, each in self._awaited.items():
            if each.feed:
                clip = self._take(each.feed)
                self._awaited = {key: rest for key, rest in self._awaited.items() if key != id_}
                yield each.address, clip

    def _take(self, feed: Feed) -> Clip:
        """A recording that is resumed keeps its id, and so its log."""
        clip = self._logbook.add(Clip.of_tape(feed.tape)).clip
        self._feeds = self._feeds | {clip.id: feed}
        return clip

    def _addresses(self) -> list[Address]:
        running = (feed.address for feed in self._feeds.values() if feed.tape.live)
        return [*running, *(each.address for each in self._awaited.values())]

    def _keep(self) -> None:
        """A whole file or a finished playlist is received once, and is not offered again."""
        once = [feed.address for feed in self._feeds.values() if not feed.tape.manifest.feed]
        for address in self._addresses():
            if address.written and address not in once and (fingerprint := fingerprint_of(address)):
                self._kept.save(fingerprint, KeptFeed.of(address, fingerprint))

    def _watch(self) -> None:
        ticks = count(1)
        while not self._closed.wait(_SECONDS_BETWEEN_TICKS):
            if self._feeds or self._awaited:
                # Apart, so that pages are still told of a fault in the first.
                for step in (partial(self._tend, next(ticks)), self._on_tick):
                    try:
                        step()
                    except Exception as error:
                        self._faults = [explanation(error, "Watching the live sources")]

    def _tend(self, tick: int) -> None:
        with self._changing:
            for _, clip in self._take_connected():
                self._on_source(clip)
            if tick % _TICKS_BETWEEN_RENEWALS == 0:
                self._keep()
        for feed in self._feeds.values():
            feed.note_silence()
        if tick % _TICKS_BETWEEN_RELEASES == 0:
            release_free_memory()


def _waiting_for(each: Connecting) -> str:
    cause = f" {each.problem}" if each.problem else ""
    if not each.may_connect:
        return cause.lstrip()
    return f"There is no signal yet from {each.address.title}, and SAVL keeps trying.{cause}"
