"""The bin: all the project's sources, any of which the page may open, and files to add to them."""

import os
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Query

from savl.pipeline.sessions.session import Session
from savl.project.sources import Clip, display_names
from savl.ui.feed_routes import feed_routes
from savl.ui.fields import Id, Message, Operator, PathText, exact
from savl.ui.library import Library, Listing


class Opening(Message):
    source: Id
    operator: Operator


class Adding(Message):
    path: PathText


def bin_routes(session: Session, library: Library) -> APIRouter:
    """None is a coroutine, so all run on worker threads."""
    router = folder_routes(library)
    router.include_router(feed_routes(session))

    @router.get("/bin")
    def listing() -> dict[str, object]:
        clips = _every_clip(session)
        names = display_names(list(clips.values()))
        rows = [
            {
                "id": clip.id,
                "name": names[clip.id],
                "seconds": float(clip.info.duration),
                "live": clip.live,
                "label": clip.label,
                "offline": clip.id not in session.clips and not os.access(clip.path, os.R_OK),
            }
            for clip in clips.values()
        ]
        feeds = session.feeds.listed
        awaited = [{"id": f.id, "name": f.label or f.name} for f in feeds if f.is_awaited]
        return {"clips": rows, "awaited": awaited, "roots": library.roots}

    @router.post("/bin/open")
    def open_(wanted: Opening) -> dict[str, object]:
        if wanted.source not in session.clips:
            session.open(session.logbook.project.sources.get(wanted.source).reopened())
        return described_sources(session, wanted.operator)[wanted.source]

    @router.post("/bin/add")
    def add(wanted: Adding) -> str:
        clip = Clip.probe(library.video(Path(wanted.path)))
        return session.open(clip).id

    return router


def folder_routes(library: Library) -> APIRouter:
    router = APIRouter()

    @router.get("/folder")
    def folder(path: Annotated[PathText, Query()]) -> Listing:
        return library.listing(Path(path))

    return router


def source_names(session: Session) -> dict[str, str]:
    return display_names(list(_every_clip(session).values()))


def described_sources(session: Session, operator: str) -> dict[str, dict[str, object]]:
    """By id: what the page needs in order to play each source that is open."""
    clips, names = session.clips, source_names(session)
    return {
        clip.id: {
            "id": clip.id,
            "name": names[clip.id],
            "width": clip.info.width,
            "height": clip.info.height,
            "rate": exact(clip.info.rate),
            "duration": exact(clip.info.duration),
            "live": clip.live,
            "began": clip.tape and clip.tape.manifest.began.timestamp(),
            "playhead": exact(session.playhead(clip.id, operator)),
        }
        for clip in clips.values()
    }


def _every_clip(session: Session) -> dict[str, Clip]:
    return {clip.id: clip for clip in session.logbook.project.sources.all()} | session.clips
