"""The jobs that can be done on a project. Each hands its work to the layers below."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from os import PathLike
from pathlib import Path
from typing import Unpack

from savl.api.arguments import AnyPath, Seconds, exact, moment
from savl.api.matches import Match, matches
from savl.api.opening import OpenProject
from savl.cores import usable_cores
from savl.errors import SavlError
from savl.export.bulletins import Bulletin, broadcast
from savl.export.clips import HANDLES, cuts_of, write_clips
from savl.export.formats import choose_format
from savl.export.log import Log, LogEntry
from savl.export.saving import Export
from savl.export.selection import Filters, Names, Selection
from savl.media.folders import as_stored
from savl.media.live.address import Address
from savl.pipeline.archive.arrivals import SETTLE_SECONDS, Arrivals, find_watched
from savl.pipeline.archive.cluster import Cluster
from savl.pipeline.archive.finding import AnySource, Found, as_live, find, footage_among
from savl.pipeline.archive.intake import clips_in, playable
from savl.pipeline.archive.scanner import ScanReport
from savl.pipeline.archive.workers import workers_at
from savl.pipeline.codebook import with_new_codebook
from savl.pipeline.edits.shifting import read_offset
from savl.pipeline.inheritance import Inheritance, inherit
from savl.pipeline.organiser.editor import Editor
from savl.pipeline.organiser.naming import by_name
from savl.pipeline.organiser.shelves import Shelves
from savl.pipeline.search import HITS, search_like, search_text, text_search_caveat, unsearched
from savl.pipeline.sessions.session import Session
from savl.pipeline.sessions.warming import warm_up
from savl.pipeline.sheets.tag_file import Tags, apply_tags, rate_entries, read_tags
from savl.pipeline.sheets.tag_list import TagRow
from savl.pipeline.sheets.tagging import apply_key_press, apply_viewing
from savl.pipeline.teaching.status import CategoryStatus, statuses
from savl.project.events import Shifted
from savl.project.project import is_project
from savl.project.relinking import Relinking, relink
from savl.project.sources import Clip, find_clip
from savl.recognisers import Recogniser, load_recogniser


class Logger(OpenProject):
    """A project, made on first use. One thread at a time may use it.

    Raises:
        SavlError: On opening and in every method, for anything that the caller can put right.
    """

    def categories(self) -> list[CategoryStatus]:
        """Each category, with how far it has come and what it still needs."""
        return statuses(self.logbook.history(), self._learn())

    @property
    def edit(self) -> Editor:
        """Adds, nests, merges, splits and removes categories, and moves their examples."""
        return Editor(self.logbook)

    @property
    def shelves(self) -> Shelves:
        """Lists a category's examples, candidates and doubts, and proposes a split."""
        return Shelves(self.logbook, self._learn, by_name)

    def start_from(self, project: AnyPath) -> Inheritance:
        """Take on another project's categories and what they have learnt, but none of its log.

        It is one step that can be undone, and doing it twice changes nothing.
        """
        with OpenProject.existing(project, self._progress) as earlier:
            return inherit(self._project, earlier._project, self._progress)

    def tag(
        self,
        source: AnyPath,
        category: str,
        time: Seconds | str,
        end: Seconds | str | None = None,
        *,
        present: bool = True,
    ) -> None:
        """Tap a category's key on a frame, or with `end` log a range. It says nothing of the rest.

        The category is created if it is new. A time given as text is read as in a tag file.
        """
        clip = self._clip_at(source)
        span = moment(time, clip.clock), None if end is None else moment(end, clip.clock)
        apply_key_press(self.logbook, TagRow(clip, category, *span, present))

    def watched(
        self, source: AnyPath, start: Seconds | str = 0, end: Seconds | str | None = None
    ) -> None:
        """Say that a span, by default the whole source, was looked at and all in it was tagged.

        As in the console, untagged footage near a tag then counts a little against each category.
        """
        clip = self._clip_at(source)
        last = clip.info.duration if end is None else moment(end, clip.clock)
        apply_viewing(self.logbook, clip, moment(start, clip.clock), last)

    def scan(
        self,
        *sources: AnySource,
        tags: AnyPath | Tags = (),
        partial: bool = False,
        on_news: Callable[[Bulletin], object] = lambda _: None,
        on_problem: Callable[[str], object] | None = None,
        stop: threading.Event | None = None,
        watch: bool = False,
        on_logged: Callable[[Clip], object] = lambda _: None,
        settle: float = SETTLE_SECONDS,
        scheduler: str | Cluster | None = None,
        resume: bool = True,
    ) -> ScanReport:
        """Learn from a tag file if one is given, log files and folders, and then live sources.

        Live sources and watching go on until `stop` is set or Ctrl-C is pressed. A source that
        cannot be read is in the report's `failures`, and raises only if it was the only one.

        Args:
            tags: A list of tags, or an exported log that has been corrected.
            partial: Whether the list leaves occurrences out, so that its silence means nothing.
            on_news: Told of live entries as they open and close, and of gaps.
            on_problem: Told when, for instance, a file is bad or a signal is lost. Without it,
                whatever was passed over is in `warnings`.
            watch: Whether to log each file as it arrives, once unchanged for `settle` seconds.
            on_logged: Told of each such file once it has been.
            scheduler: The address of a Dask cluster on which to read the video files.
            resume: Whether a live source goes on in its recording of the last six hours.
        """
        self._project.check_writable()
        passed_over = self._take_opening_warnings()
        warn, on_problem = on_problem or passed_over.append, on_problem or (lambda _: None)
        found = find_watched(sources) if watch else find(sources, warn)
        footage, stop = footage_among(found), stop or threading.Event()
        addresses = [each for each in found if isinstance(each, Address)]
        is_alone = len(found) == 1 and not watch
        arrivals = Arrivals(sources, float(exact(settle)), self.logbook, warn)
        if isinstance(tags, str | PathLike):
            tags = read_tags(Path(tags), clips_in(footage, self.logbook), self.logbook, warn)
        with workers_at(scheduler, self._project.recogniser, self._device, on_problem) as workers:
            scanner = self._scanner(None if is_alone else on_problem, workers)
            scanner.report.new_tags = apply_tags(self.logbook, tags, partial=partial, warn=warn)
            if not watch:
                scanner.scan(footage)
            rate_entries(self.logbook, tags, scanner.catch_up)
            if watch:
                scanner.watch(arrivals.until(stop), on_logged)
        self.warnings[:0] = passed_over
        if is_alone and scanner.report.failures:
            raise SavlError(*scanner.report.failures.values())
        if addresses:
            with self.session(*addresses, resume=resume) as session:
                for notice in session.feeds.notices:
                    on_problem(notice)
                broadcast(session, on_news, on_problem, stop)
            scanner.catch_up(session.clips.values())
            scanner.conclude(list(session.clips))
        return scanner.report

    def session(self, *sources: AnySource, resume: bool = True) -> Session:
        """Start logging live, as the console does. Use the result as a context manager.

        Args:
            resume: Whether a live source goes on in its recording of the last six hours.
        """
        self._project.check_writable()
        with self.provisional.attempt():
            self.warnings = self._take_opening_warnings()
            clips, failures = playable(find(sources, self.warnings.append), self.logbook)
            self.warnings += failures
            recogniser = self._project.recogniser
            recogniser.use_threads(max(usable_cores() - 1, 1))  # Playback keeps a core.
            recogniser.prepare()
            warm_up(recogniser, self._progress)
            return Session(self.logbook, clips, self.warnings, resume=resume)

    def select(self, source: Names = None, **filters: Unpack[Filters]) -> Log:
        """The log of some sources or of all, first re-scoring whatever is out of date."""
        selection = Selection(self.logbook, source, **filters)
        self._scanner().refresh(selection.clips, must_score=False)
        log = selection.read()
        if self._project.sources.garbled:
            self._scanner().refresh(selection.clips, must_score=False)
            log = selection.read()
        self.warnings += log.warnings
        return replace(log, warnings=self.warnings)

    def entries(self, source: Names = None, **filters: Unpack[Filters]) -> list[LogEntry]:
        return list(self.select(source, **filters))

    def export(
        self,
        destination: AnyPath,
        format: str | None = None,
        *,
        source: Names = None,
        **filters: Unpack[Filters],
    ) -> None:
        """Write the log, whole or not at all. The format follows the extension by default."""
        chosen = choose_format(format, Path(destination))
        Export.of(self.select(source, **filters), chosen).save(Path(destination), self._project)

    def clips(
        self,
        destination: AnyPath,
        *,
        handles: Seconds = HANDLES,
        codec: str = "h264",
        channels: Sequence[int] | None = None,
        overwrite: bool = False,
        source: Names = None,
        **filters: Unpack[Filters],
    ) -> list[Path]:
        """Cut entries' footage into a folder, or into one reel if that is named .mp4 or .mov.

        Args:
            channels: The sound channels to take, counted from 1 through all of a source's tracks.
        """
        cuts = cuts_of(self.select(source, **filters), exact(handles))
        return write_clips(
            cuts,
            Path(destination),
            self._project,
            self._progress,
            codec=codec,
            channels=channels,
            warn=self.warnings.append,
            overwrite=overwrite,
        )

    def search(self, text: str, limit: int = HITS) -> list[Match]:
        """The moments in all the project's footage that fit some words best, notes first."""
        caveat = text_search_caveat(self.logbook) or unsearched(self.logbook)
        self.warnings = list(filter(None, [caveat]))
        return matches(self._project, search_text(self.logbook, text, limit))

    def search_like(self, source: AnyPath, time: Seconds | str, limit: int = HITS) -> list[Match]:
        """The moments that look most like one frame of a source in the project."""
        clip = find_clip(self._project.sources.all(), str(source))
        self.warnings = list(filter(None, [unsearched(self.logbook)]))
        hits = search_like(self.logbook, clip.id, moment(time, clip.clock), limit)
        return matches(self._project, hits)

    def set_timecode(self, source: AnyPath, start: str | None) -> Clip:
        """Label a file's first picture, or with None go back to the file's own timecode.

        The file is added to the project if it is new. A `;` makes the timecode drop-frame.
        """
        sources = self._project.sources
        if (path := as_stored(Path(source))).exists():
            return self.logbook.set_timecode(Clip.probe(path), start)
        return self.logbook.set_timecode(find_clip(sources.all(), str(source)), start)

    def shift(self, source: AnyPath, offset: Seconds | str) -> Fraction:
        """Export a source's timecodes this far on from its own. Returns it to the nearest frame.

        It replaces any earlier offset, so 0 takes a shift back.
        """
        clip = find_clip(self._project.sources.all(), str(source))
        shifted = Shifted(source=clip.id, offset=read_offset(offset, clip.clock))
        self._project.journal.append(shifted)
        return shifted.offset

    def relink(self, folder: AnyPath) -> Relinking:
        """Search under a folder, by content, for the sources that have left their places."""
        self._project.check_writable()
        outcome = relink(self._project.sources, Path(folder), self._progress)
        self._start_afresh()
        return outcome

    def back_up(self, destination: AnyPath, *, recordings: bool = True) -> None:
        """Copy the project to a new folder, whole or not at all, while others go on logging."""
        self.warnings = self._project.back_up(
            Path(destination), self._progress, recordings=recordings
        )

    def convert(self, recogniser: AnyPath) -> None:
        """Change recogniser, keeping every tag, and scan again whatever footage is within reach."""
        chosen = load_recogniser(str(recogniser), self._progress)
        chosen.run_on(self._device)
        self._convert(chosen)

    def learn_codebook(
        self, stills: AnyPath | None = None, *, words: int = 1000, pictures: int = 1000
    ) -> None:
        """Convert to visual words learnt from `stills`, or else from the project's footage."""
        folder = Path(stills) if stills else None
        self._convert(with_new_codebook(self._project, folder, words, pictures, self._progress))

    def _clip_at(self, source: AnyPath) -> Clip:
        if address := as_live(source):
            raise SavlError(f"{address.name} is live: tag it in a session, or tag its recording.")
        return self._project.sources.recognise(Clip.probe(as_stored(Path(source))))

    def _convert(self, recogniser: Recogniser) -> None:
        self._project.convert(recogniser)
        self._start_afresh()
        scanner, clips = self._scanner(), self._project.sources.all()
        scanner.catch_up(clips)
        scanner.conclude([clip.id for clip in clips])


def tags_for(
    project: AnyPath,
    path: Path,
    footage: Sequence[Found],
    warn: Callable[[str], object] = lambda _: None,
) -> Tags:
    """Read a tag file without making the project, so that a bad one leaves nothing behind."""
    if not is_project(Path(project)):
        return read_tags(path, clips_in(footage), warn=warn)
    with OpenProject.existing(project) as logger:
        return read_tags(path, clips_in(footage, logger.logbook), logger.logbook, warn)
