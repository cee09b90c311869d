"""A live source, received on a thread of its own and reconnected whenever it drops."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from savl.errors import SavlError
from savl.media.live.address import Address
from savl.media.live.connection import Connection, connections
from savl.media.live.opening import OPENING_SECONDS
from savl.media.live.recorder import Recorder
from savl.media.live.refusals import AccessError
from savl.media.live.repeats import Repeats
from savl.media.live.resuming import resume
from savl.media.live.tape import Tape

_FIRST_RETRY_SECONDS, _LONGEST_RETRY_SECONDS = 0.25, 5.0
_FIRST_PICTURE_SECONDS = OPENING_SECONDS + 10
_RESUMING_SECONDS = 4.0
_SECONDS_TO_HANG_UP = 1.0


@dataclass(frozen=True)
class FeedStatus:
    receiving: bool
    ended: bool
    recording: bool
    hours_left: float | None
    """Until the disk is full, once that has been measured."""
    problems: tuple[str, ...]


class Feed:
    """Connects, and returns once there is a picture on `tape`, or raises `SavlError`.

    A resumed tape has pictures already, so it returns after one attempt, and goes on trying.

    Args:
        address: The source.
        recordings: The folder in which the tape's own is made.
        record: Whether to write the pictures to the disk.
        sound: Whether to take the sound with them.
        fingerprint: Stands for the address in the recording, so that it can be resumed.
        resumes: Whether to go on with a recent recording that has that fingerprint.
    """

    def __init__(
        self,
        address: Address,
        recordings: Path,
        *,
        record: bool = True,
        sound: bool = True,
        fingerprint: str | None = None,
        resumes: bool = True,
    ) -> None:
        earlier = (
            resume(recordings, fingerprint, address.label) if fingerprint and resumes else None
        )
        self.address = address
        self._sound = sound
        self._reconnects = address.reconnects
        self._repeats = Repeats()
        self._recorder = Recorder(
            address, recordings, record=record, feed=fingerprint, tape=earlier
        )
        self._turn = threading.Lock()
        self._tried = threading.Event()
        self._stopped = threading.Event()
        self._failure: str | None = None
        self._mishap: str | None = None
        self._refusal: str | None = None
        self._thread = threading.Thread(target=self._run, name="Receiving", daemon=True)
        self._thread.start()
        try:
            self._tried.wait(_RESUMING_SECONDS if earlier else _FIRST_PICTURE_SECONDS)
            if self._recorder.tape is None:
                raise SavlError(self._failure or f"{address.name} sent no picture that decodes.")
        except BaseException:
            self.close()
            raise
        self.tape: Tape = self._recorder.tape
        self.address = replace(address, label=self.tape.manifest.name)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def status(self) -> FeedStatus:
        recorder, live = self._recorder, self.tape.live
        lost = self.tape.signal_lost
        waiting = f"There is no signal from {self.address.title}. Logging resumes when it returns."
        signal = (waiting, self._refusal) if lost else (self._mishap,)
        problems = self._failure, *signal, recorder.problem
        return FeedStatus(
            live and not lost,
            not live,
            live and recorder.recording,
            recorder.hours_left,
            tuple(filter(None, problems)),
        )

    def rename(self, label: str) -> None:
        with self._turn:
            if not self.tape.live:
                raise SavlError("That feed has stopped, so it cannot be renamed.")
            self.tape.amend(name=label)
            self.address = self.address.called(label)

    def note_silence(self) -> None:
        """Call it often, so that an outage is logged even if it lasts until a crash."""
        with self._turn:
            self._recorder.note_silence()

    def close(self) -> None:
        """Finish the recording. A read cannot be cancelled, so one that hangs is not waited for."""
        self.note_silence()
        self._stop()
        self._thread.join(_SECONDS_TO_HANG_UP)

    def _stop(self, *, is_over: bool = False) -> None:
        with self._turn:
            if not self._stopped.is_set():
                self._stopped.set()
                if is_over and (tape := self._recorder.tape):
                    tape.amend(feed=None, silent_until=None)
                self._recorder.close()

    def _run(self) -> None:
        self._keep_connected()
        with self._noting_faults():
            # Ctrl-C also stops the program that writes to a pipe, which is not its event's end.
            self._stop(is_over=not self.address.is_pipe)
        self._tried.set()

    def _keep_connected(self) -> None:
        retry = _FIRST_RETRY_SECONDS / 2
        while True:
            tried = time.monotonic()
            # A fault costs one connection, and not the rest of the event.
            with self._noting_faults():
                self._receive()
            lasted = time.monotonic() - tried > _LONGEST_RETRY_SECONDS
            retry = _FIRST_RETRY_SECONDS if lasted else min(2 * retry, _LONGEST_RETRY_SECONDS)
            if not self._will_retry():
                return
            self._tried.set()
            if self._stopped.wait(retry):
                return

    def _will_retry(self) -> bool:
        """A source that fails at the first try is more likely mistyped than down."""
        return self._reconnects and self._recorder.tape is not None

    def _receive(self) -> None:
        with closing(connections(self.address, sound=self._sound)) as each_in_turn:
            for connection in each_in_turn:
                if connection.is_playlist and connection.is_finished and self._recorder.tape:
                    return  # Its event is over, but the sender may yet begin another.
                try:
                    self._record(connection)
                finally:
                    with self._turn:
                        self._recorder.end_take()
                if connection.is_finished and connection.reached_end:
                    self._reconnects = False

    def _record(self, connection: Connection) -> None:
        for arrival in self._repeats.new_arrivals(connection):
            with self._turn:
                if self._stopped.is_set():
                    return
                self._recorder.add(connection, arrival)
            self._mishap, self._refusal = connection.problem, None
            if (tape := self._recorder.tape) and tape.manifest.duration > tape.resumed_at:
                self._tried.set()

    @contextmanager
    def _noting_faults(self) -> Iterator[None]:
        try:
            yield
        except SavlError as error:
            if not self._will_retry():
                self._failure = str(error)
            elif isinstance(error, AccessError):
                self._refusal = str(error)
        except Exception as error:
            logging.getLogger(__name__).exception("Receiving %s failed", self.address.name)
            # Only its kind is shown, since its words may hold the source's password.
            self._failure = f"Receiving {self.address.name} failed: {type(error).__name__}."
