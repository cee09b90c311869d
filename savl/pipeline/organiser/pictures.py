"""The JPEGs that the organiser shows. Only the project's own can be asked for."""

import threading
from collections.abc import Callable
from fractions import Fraction

from savl.errors import SavlError
from savl.media.pictures import read_picture, to_jpeg
from savl.pipeline.logbook import Logbook
from savl.pipeline.teaching.example_ids import example_id
from savl.pipeline.teaching.tutor import Knowledge

_SIDE = 320


class Pictures:
    """Threads may share it."""

    def __init__(self, logbook: Logbook, knowledge: Callable[[], Knowledge | None]) -> None:
        self._logbook = logbook
        self._knowledge = knowledge
        # A page asks for many at once, and playback must keep its share of the processor.
        self._decoding = threading.Lock()

    def frame(self, source: str, time: Fraction) -> bytes:
        """An example's is kept in the project, so it can be seen while its footage cannot."""
        knowledge = self._knowledge()
        event = knowledge and knowledge.stored_under.get(example_id(source, time))
        if event and (kept := self._logbook.project.features.picture(event, time)):
            return kept
        with self._decoding, self._logbook.footage(source).clip.open(threads=1) as video:
            return to_jpeg(video.frame_at(time).picture(_SIDE))

    def still(self, path: str) -> bytes:
        knowledge = self._knowledge()
        root = knowledge.history.stills if knowledge else None
        if not (
            knowledge and root and any(s.key == (root, path) for s in knowledge.syllabus.stills)
        ):
            raise SavlError("That is not one of the project’s stills.")
        with self._decoding:
            return to_jpeg(read_picture(root / path, _SIDE))
