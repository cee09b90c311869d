"""Exports for the page to save."""

import json
import threading
from typing import Annotated, override

from fastapi import APIRouter, Query, Response

from savl.api import Logger
from savl.export.formats import FORMATS, choose_format
from savl.export.saving import ZIP, Export
from savl.pipeline.sessions.session import Session
from savl.pipeline.teaching.tutor import Knowledge
from savl.ui.fields import Id, Message, Text, open_clip

MENU = [
    {"name": each.name, "title": each.title, "summary": each.summary, "group": each.group}
    for each in FORMATS.values()
]

_MOST_WARNINGS = 20
"""They travel in a header, whose size browsers limit."""


class Wanted(Message):
    format: Text
    source: Id | None = None
    category: list[Text] | None = None
    origin: Text | None = None
    min_confidence: float | None = None
    start: Text | None = None
    end: Text | None = None
    suggestions: bool = False


class _Exporter(Logger):
    """The project opened beside a session, which scores with the session's model."""

    session_in_use: Session

    @override
    def _learn(self) -> Knowledge:
        return self.session_in_use.learnt()


def download_routes(session: Session) -> APIRouter:
    """The project is opened apart from the session, which an export therefore never holds up."""
    router = APIRouter()
    one_at_a_time = threading.Lock()

    @router.get("/export")
    def export(wanted: Annotated[Wanted, Query()]) -> Response:
        chosen = choose_format(wanted.format)
        source = open_clip(session, wanted.source).path if wanted.source else None
        with one_at_a_time, _Exporter.existing(session.logbook.project.folder) as logger:
            logger.session_in_use = session
            log = logger.select(source, **wanted.model_dump(exclude={"format", "source"}))
            exported = Export.of(log, chosen)
        if len(exported.files) == 1:
            [(name, content)], media_type = exported.files.items(), chosen.media_type
        else:
            name, content = f"{log.stem} {chosen.name}{ZIP}", exported.zipped()
            media_type = "application/zip"
        report = {
            "file": name,
            "entries": len(log),
            "omitted": log.omitted,
            "warnings": log.warnings[-_MOST_WARNINGS:],
        }
        # As an attachment, so that a report is never shown as one of the console's own pages.
        headers = {"Savl-Report": json.dumps(report), "Content-Disposition": "attachment"}
        return Response(content, media_type=media_type, headers=headers)

    return router
