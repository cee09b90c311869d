"""Everything that the console's page can reach."""

import mimetypes
from http import HTTPStatus
from pathlib import Path
from typing import Annotated

from fastapi import FastAPI, Query, Request, Response, WebSocket
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles

from savl.errors import SavlError, legible
from savl.pipeline.organiser.clusters import MAX_PARTS
from savl.pipeline.sessions.session import Session
from savl.pipeline.spans import Span
from savl.project import categories
from savl.project.entries import MAX_OPERATOR_LENGTH, MAX_RATING
from savl.project.notes import MAX_NOTE_LENGTH
from savl.ui.actions import AboutEntry
from savl.ui.bin_routes import bin_routes, described_sources
from savl.ui.channel import Channel
from savl.ui.control import Control
from savl.ui.download import MENU, download_routes
from savl.ui.fields import Id, Operator, Text, Time, exact, open_clip
from savl.ui.library import Library
from savl.ui.limits import MAX_MESSAGE_BYTES
from savl.ui.organiser_routes import organiser_routes
from savl.ui.picture_feed import PictureFeed
from savl.ui.ruler import ticks
from savl.ui.search_routes import search_routes
from savl.ui.sound_feed import SoundFeed

PAGE = Path(__file__).with_name("static")
_MAX_POINTS = 10_000


def bare_application() -> FastAPI:
    """One with no routes, which answers a `SavlError` with its message."""
    # Where OpenTelemetry is set up, FastAPI would report each request's address, with the secret.
    app = FastAPI(openapi_url=None, telemetry={"exclude": lambda scope: True})

    @app.exception_handler(SavlError)
    async def explain(request: Request, error: SavlError) -> Response:
        return JSONResponse({"problem": str(error)}, HTTPStatus.BAD_REQUEST)

    # FastAPI's own answer repeats all that was sent, with any password in it.
    @app.exception_handler(RequestValidationError)
    async def refuse(request: Request, error: RequestValidationError) -> Response:
        first = error.errors()[0]
        field = ".".join(map(str, first["loc"][1:])) or "body"
        problem = legible(f"That request was refused. {field}: {first['msg']}.")
        return JSONResponse({"problem": problem}, HTTPStatus.UNPROCESSABLE_ENTITY)

    return app


def page_files() -> StaticFiles:
    # The Windows registry may say otherwise, and browsers then refuse the modules.
    mimetypes.add_type("text/javascript", ".js")
    return StaticFiles(directory=PAGE, html=True)


def application(session: Session, library: Library | None = None) -> FastAPI:
    """Routes that are not coroutines run on worker threads, so they may be slow.

    Args:
        library: The footage that the page may add to the project.
    """
    app = bare_application()

    @app.get("/setup")
    def setup(operator: Annotated[Operator, Query()] = "") -> dict[str, object]:
        return {
            "sources": list(described_sources(session, operator).values()),
            "formats": MENU,
            "warnings": session.warnings,
            "limits": {
                "name": categories.MAX_NAME_LENGTH,
                "description": categories.MAX_DESCRIPTION_LENGTH,
                "message": MAX_MESSAGE_BYTES,
                "note": MAX_NOTE_LENGTH,
                "operator": MAX_OPERATOR_LENGTH,
                "parts": MAX_PARTS,
                "rating": MAX_RATING,
            },
        }

    @app.get("/time")
    def time(source: Annotated[Id, Query()], text: Annotated[Text, Query()]) -> str:
        clip = open_clip(session, source)
        return exact(min(clip.clock.parse(text), clip.info.duration))

    @app.get("/nearest-frame")
    def nearest_frame(source: Annotated[Id, Query()], text: Annotated[Text, Query()]) -> str:
        clip = open_clip(session, source)
        frame = clip.clock.frame(clip.clock.parse(text))
        return exact(min(frame / clip.clock.rate, clip.info.duration))

    @app.post("/awaits-verdict")
    def awaits_verdict(about: AboutEntry) -> bool:
        return session.awaits_verdict(about.source, about.seen.entry)

    @app.get("/timeline")
    def timeline(
        source: Annotated[Id, Query()],
        start: Annotated[Time, Query()],
        end: Annotated[Time, Query()],
        labels: Annotated[int, Query(ge=1, le=_MAX_POINTS)],
        points: Annotated[int, Query(ge=1, le=_MAX_POINTS)],
    ) -> dict[str, object]:
        clock, span = open_clip(session, source).clock, Span(start, end)
        curves = session.curves(source, span, points)
        return {"ticks": ticks(clock, span, labels), **curves._asdict()}

    @app.get("/senses")
    def senses(name: Annotated[Text, Query()]) -> list[dict[str, str]]:
        return [
            {"synset": sense.synset, "description": sense.description}
            for sense in session.logbook.senses(name)
            if sense.synset
        ]

    # A socket each, so that key presses and sound never wait behind pictures.
    @app.websocket("/control")
    async def control(websocket: WebSocket) -> None:
        await Control(session, Channel(websocket)).serve()

    @app.websocket("/pictures")
    async def pictures(websocket: WebSocket) -> None:
        await PictureFeed(session, Channel(websocket)).serve()

    @app.websocket("/sound")
    async def sound(websocket: WebSocket) -> None:
        await SoundFeed(session, Channel(websocket)).serve()

    app.include_router(bin_routes(session, library or Library([])))
    app.include_router(download_routes(session))
    app.include_router(search_routes(session))
    app.include_router(organiser_routes(session))
    app.mount("/", page_files())
    return app
