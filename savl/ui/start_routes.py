"""The start page, which gives way to the console once a session is open."""

import os
from functools import cache
from pathlib import Path

from fastapi import FastAPI, Request
from fastapi.responses import FileResponse
from pydantic import Base64Bytes, Field
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from savl.api import AnySource, Logger
from savl.errors import SavlError, legible
from savl.pipeline.archive.finding import Found
from savl.pipeline.sessions.kept_feeds import kept_feeds
from savl.pipeline.sessions.session import Session
from savl.pipeline.sheets.category_list import Listed, read_category_list
from savl.presets import DEFAULT, shipped_presets
from savl.project.categories import MAX_CATEGORIES, Category, identity
from savl.project.project import is_project
from savl.project.sources import Clip
from savl.ui.bin_routes import folder_routes
from savl.ui.feed_routes import FeedChoice, check_is_at_hand, feed_choices
from savl.ui.fields import Id, Message, PathText, Text
from savl.ui.launcher import Launcher
from savl.ui.library import Library
from savl.ui.peers import is_this_machine
from savl.ui.routes import PAGE, application, bare_application, page_files

_MAX_SOURCES = 10_000


class ListFile(Message):
    name: Text
    content: Base64Bytes


class Choice(FeedChoice):
    files: list[PathText] = Field(max_length=_MAX_SOURCES)
    feeds: dict[Id, Text] = Field(default={}, max_length=_MAX_SOURCES)
    """Those that were open before, each with whatever secret it lacks."""
    categories: list[Text] = Field(max_length=MAX_CATEGORIES)
    """Each as `--category` takes it."""
    loaded: ListFile | None = None
    """The list that those lines began as, which may say more of them than a line can."""
    recogniser: Text | None


def start_application(launcher: Launcher, library: Library) -> FastAPI:
    """Routes that are not coroutines run on worker threads, so they may be slow."""
    app = bare_application()

    @app.get("/")
    async def page() -> FileResponse:
        return FileResponse(PAGE / ("index.html" if launcher.session else "start.html"))

    @app.get("/start/choices")
    def choices(request: Request) -> dict[str, object]:
        return {
            "project": legible(launcher.project.resolve().name),
            "roots": library.roots,
            "feeds": _offers(launcher.project) if is_this_machine(request.scope) else [],
            "resume": launcher.resume,
            **feed_choices(),
            **_project_so_far(launcher, library),
        }

    @app.post("/start")
    def start(choice: Choice, request: Request) -> None:
        if choice.url or choice.camera or choice.feeds:
            check_is_at_hand(request)
        # Anything else would name a file on this machine.
        if choice.recogniser not in (None, *shipped_presets()):
            raise SavlError("There is no such recogniser.")
        categories = _categories(choice)
        sources = _sources(choice, launcher.project, library)
        launcher.launch(sources, categories, choice.recogniser, resume=choice.resume)

    @app.post("/start/list")
    def lines_of(file: ListFile) -> dict[str, list[str]]:
        warnings: list[str] = []
        rows = read_category_list(file.name, file.content, warnings.append)
        return {"lines": [row.line for row in rows], "warnings": warnings}

    @app.get("/start/progress")
    async def progress() -> dict[str, object]:
        return {"busy": launcher.busy, "task": launcher.task, "problem": launcher.problem}

    app.include_router(folder_routes(library))
    files = page_files()

    @cache
    def console(session: Session) -> ASGIApp:
        return application(session, library)

    async def everything_else(scope: Scope, receive: Receive, send: Send) -> None:
        if launcher.session:
            await console(launcher.session)(scope, receive, send)
        elif scope["type"] == "http":
            await files(scope, receive, send)
        else:
            await WebSocketClose()(scope, receive, send)

    app.mount("/", everything_else)
    return app


def _categories(choice: Choice) -> list[Listed]:
    loaded = read_category_list(file.name, file.content) if (file := choice.loaded) else []
    by_line = {row.line: row for row in loaded}
    by_name = {identity(row.category.name): row for row in loaded}

    def typed(line: str) -> Listed:
        if line in by_line:
            return by_line[line]
        category = Category.parse(line).checked()
        return by_name.get(identity(category.name), Listed(category)).retyped(category)

    if all(line in by_line for line in choice.categories):
        return list(map(typed, choice.categories))
    pasted = legible("\n".join(choice.categories)).encode()
    return read_category_list("Categories", pasted, parse=typed)


def _project_so_far(launcher: Launcher, library: Library) -> dict[str, object]:
    """A project may be someone else's, so only its sources in allowed folders open unasked."""
    if not is_project(launcher.project):
        presets = sorted(shipped_presets(), key=lambda name: name != DEFAULT)
        recognisers = [launcher.recogniser] if launcher.recogniser else presets
        return {"recognisers": recognisers, "categories": [], "sources": []}
    with Logger.existing(launcher.project) as logger:
        project, history = logger.logbook.project, logger.logbook.history()
        clips = _by_path(logger)
    return {
        "recognisers": [project.recogniser.name],
        "categories": [category.name for category in history.categories.values()],
        "sources": [
            {
                "path": path,
                "reviewed": clip.id in history.reviewed,
                "allowed": library.is_under_a_root(clip.path) and library.has_video(clip.path),
            }
            for path, clip in clips.items()
        ],
    }


def _by_path(logger: Logger) -> dict[str, Clip]:
    """The project's sources, by their paths as JSON can carry them."""
    clips = logger.logbook.project.sources.all()
    return {os.fsencode(clip.path).decode(errors="replace"): clip for clip in clips}


def _files(paths: list[str], project: Path, library: Library) -> list[Found | Clip]:
    """They are opened later, so that one which is broken does not hold up the rest."""
    known: dict[str, Clip] = {}
    if is_project(project):
        with Logger.existing(project) as logger:
            known = _by_path(logger)
    return [
        known[path].reopened()
        if path in known and not library.has_video(Path(path))
        else Found(library.video(Path(path)), named=True)
        for path in paths
    ]


def _offers(project: Path) -> list[dict[str, object]]:
    kept = kept_feeds(project).all() if is_project(project) else []
    return [
        {
            "id": feed.fingerprint,
            "name": feed.name,
            "label": feed.label,
            "lacks": feed.lacks,
            "recent": feed.is_recent,
        }
        for feed in sorted(kept, key=lambda feed: (feed.label or feed.name, feed.written))
    ]


def _sources(choice: Choice, project: Path, library: Library) -> list[AnySource]:
    """Live ones first."""
    kept = {feed.fingerprint: feed for feed in kept_feeds(project).all()}
    if not choice.feeds.keys() <= kept.keys():
        raise SavlError("That feed is no longer on offer. Reload this page.")
    sources: list[AnySource] = [kept[id_].address(secret) for id_, secret in choice.feeds.items()]
    sources += [*choice.addresses(), *_files(choice.files, project, library)]
    if not sources:
        raise SavlError("Choose a file, a camera or a URL.")
    return sources
