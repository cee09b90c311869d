"""Searching the project, and thumbnails of any moment in it."""

import threading
from http import HTTPStatus
from typing import Annotated

from fastapi import APIRouter, Query, Response

from savl.media.pictures import to_jpeg
from savl.pipeline.search import Hit, search_like, search_text, text_search_caveat, unsearched
from savl.pipeline.sessions.session import Session
from savl.ui.bin_routes import source_names
from savl.ui.fields import Id, Text, Time, exact, open_clip

_THUMBNAIL_SIDE = 320


def search_routes(session: Session) -> APIRouter:
    """None is a coroutine, so all run on worker threads."""
    router, logbook = APIRouter(), session.logbook
    # A page asks for many thumbnails at once, and playback must keep its share of the processor.
    one_at_a_time = threading.Lock()

    def described(hits: list[Hit], caveat: str | None = None) -> dict[str, object]:
        names = source_names(session)
        rows = [
            {
                "source": hit.source,
                "name": names[hit.source],
                "time": exact(hit.best),
                "timecode": session.clip_in_project(hit.source).clock.timecode(hit.best),
                "note": hit.note,
            }
            for hit in hits
        ]
        return {
            "hits": rows,
            "caveat": caveat,
            "unsearched": None if caveat else unsearched(logbook),
        }

    @router.get("/search")
    def by_text(text: Annotated[Text, Query()]) -> dict[str, object]:
        hits = search_text(logbook, text)
        return described(hits, text_search_caveat(logbook))

    @router.get("/search-like")
    def by_example(
        source: Annotated[Id, Query()], time: Annotated[Time, Query()]
    ) -> dict[str, object]:
        clip = open_clip(session, source)
        return described(search_like(logbook, clip.id, time))

    @router.get("/thumbnail")
    def thumbnail(source: Annotated[Id, Query()], time: Annotated[Time, Query()]) -> Response:
        clip = session.clip_in_project(source)
        if (source not in session.clips and clip.is_offline()) or not clip.holds(time):
            return Response(status_code=HTTPStatus.NO_CONTENT)
        with one_at_a_time, clip.open(threads=1) as video:
            picture = video.frame_at(time).picture(_THUMBNAIL_SIDE)
        return Response(to_jpeg(picture), media_type="image/jpeg")

    return router
