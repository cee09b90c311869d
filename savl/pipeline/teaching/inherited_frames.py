"""The frames that came from another project, as they stand after any edits made in this one."""

from collections.abc import Iterator

from savl.pipeline.teaching.example_ids import example_id, watched_id
from savl.pipeline.teaching.labelling import Facts, Word
from savl.pipeline.teaching.source_frames import WatchedFrame
from savl.pipeline.teaching.tagged_frames import TaggedFrame
from savl.pipeline.teaching.taught_frames import TaughtFrames
from savl.project.digest import Heirloom
from savl.project.history import History
from savl.project.lessons import lesson_ids

type InheritedFrames = tuple[dict[str, TaggedFrame], dict[str, WatchedFrame]]


def inherited_frames(source: str, history: History, taught: TaughtFrames) -> InheritedFrames:
    tagged, watched = {}, {}
    for position, heirloom in history.inherited[source].items():
        frame, said = heirloom.frame, tuple(_words(heirloom, history))
        if (kept := taught.inherited(frame.stored_under)) is None:
            continue
        # A tag's own entry is no longer evidence of anything, once the tag has been moved.
        moved = {w.category for w in frame.said if w.present} - {w.category for w in said}
        facts = Facts(said, heirloom.known, frozenset(frame.shown), frozenset(frame.logged) - moved)
        if said:
            key, weighed = example_id(source, frame.time), history.weights[source].get(frame.time)
            weight = weighed.shape_weight if weighed else None
            tagged[key] = TaggedFrame(
                (position, 0, key), facts, frame.shot, weight, kept.vector, frame.stored_under
            )
        elif not frame.said:
            watched[watched_id(source, frame.time)] = WatchedFrame(
                (position, 0), source, frame.time, facts, frame.shot, kept.vector
            )
    return tagged, watched


def _words(heirloom: Heirloom, history: History) -> Iterator[Word]:
    frame = heirloom.frame
    for id_, word in zip(lesson_ids(frame), frame.said, strict=True):
        if (lesson := history.lessons[frame.source].get(id_)) and lesson.teaches(frame.time):
            if (category := lesson.category_at(frame.time)) is None:
                yield Word(None, False, heirloom.known)
            elif category in history.tree.learnt_aliases:
                yield Word(category, word.present)
