"""Everything that the page can reach."""

import json
import mimetypes
from http import HTTPStatus
from pathlib import Path
from typing import Annotated

from fastapi import FastAPI, Query, Request, Response, WebSocket
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles

from savl.errors import SavlError
from savl.export.formats import FORMATS
from savl.pipeline.session import Session
from savl.project import categories
from savl.project.sources import display_names
from savl.ui.channel import Channel
from savl.ui.control import Control
from savl.ui.download import Downloads
from savl.ui.fields import Id, Text, exact, open_clip
from savl.ui.picture_feed import PictureFeed

_PAGE = Path(__file__).with_name("static")


def application(session: Session) -> FastAPI:
    """Routes that are not coroutines run on worker threads, so they may be slow."""
    # The Windows registry may say otherwise, and browsers then refuse the modules.
    mimetypes.add_type("text/javascript", ".js")
    app = FastAPI(openapi_url=None)
    downloads = Downloads(session.logbook.project.folder)

    @app.exception_handler(SavlError)
    async def explain(request: Request, error: SavlError) -> Response:
        return JSONResponse({"problem": str(error)}, HTTPStatus.BAD_REQUEST)

    @app.get("/setup")
    def setup() -> dict[str, object]:
        names = display_names(list(session.clips.values()))
        return {
            "sources": [
                {
                    "id": clip.id,
                    "name": names[clip.id],
                    "width": clip.info.width,
                    "height": clip.info.height,
                    "rate": exact(clip.info.rate),
                    "duration": exact(clip.info.duration),
                    "playhead": exact(session.playhead(clip.id)),
                }
                for clip in session.clips.values()
            ],
            "formats": {name: each.extension for name, each in FORMATS.items()},
            "limits": {
                "name": categories.MAX_NAME_LENGTH,
                "description": categories.MAX_DESCRIPTION_LENGTH,
            },
        }

    @app.get("/time")
    def time(source: Annotated[Id, Query()], text: Annotated[Text, Query()]) -> str:
        clip = open_clip(session, source)
        return exact(min(clip.clock.parse(text), clip.info.duration))

    @app.get("/senses")
    def senses(name: Annotated[Text, Query()]) -> list[dict[str, str]]:
        return [
            {"synset": sense.synset, "description": sense.description}
            for sense in session.logbook.senses(name)
            if sense.synset
        ]

    @app.get("/export")
    def export(
        format: Annotated[Text, Query()],
        source: Annotated[Id | None, Query()] = None,
        suggestions: bool = False,
    ) -> Response:
        clip = open_clip(session, source) if source else None
        download = downloads.prepare(format, clip, suggestions=suggestions)
        headers = {"Savl-Report": json.dumps(download.report)}
        return Response(download.content, media_type=download.media_type, headers=headers)

    # Two sockets, so that a key press and its answer never wait behind pictures.
    @app.websocket("/control")
    async def control(websocket: WebSocket) -> None:
        await Control(session, Channel(websocket)).serve()

    @app.websocket("/pictures")
    async def pictures(websocket: WebSocket) -> None:
        await PictureFeed(session, Channel(websocket)).serve()

    app.mount("/", StaticFiles(directory=_PAGE, html=True))
    return app
