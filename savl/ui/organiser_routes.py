"""The organiser's shelves, its proposed splits and their pictures."""

from collections.abc import Callable, Sequence
from http import HTTPStatus
from pathlib import PurePosixPath
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response

from savl.errors import SavlError
from savl.pipeline.organiser.exhibits import Exhibit, captions
from savl.pipeline.organiser.pictures import Pictures
from savl.pipeline.sessions.session import Session
from savl.project.entries import PERCENT
from savl.project.events import Watched
from savl.ui.fields import Id, Text, Time, exact

type _Shelf = Literal["unsorted", "doubts", "candidates", "examples", "stills"]
type _Tile = dict[str, object]
_PAGE_SIZE, _EXAMPLES_PAGE_SIZE = 12, 24


def organiser_routes(session: Session) -> APIRouter:
    """None is a coroutine, so all run on worker threads."""
    router, shelves = APIRouter(prefix="/organiser"), session.shelves
    pictures = Pictures(session.logbook, lambda: session.knowledge)

    def contents(name: _Shelf, category: str, rows: slice) -> tuple[list[_Tile], int]:
        if name == "stills":
            stills = shelves.stills(category)
            return [_still(path) for path in stills[rows]], len(stills)
        if name == "unsorted":
            exhibits, total = shelves.unsorted(category, rows)
            return _tiles(session, exhibits), total
        every = getattr(shelves, name)(category)
        return _tiles(session, every[rows]), len(every)

    @router.get("/shelf")
    def shelf(
        category: Annotated[Id, Query()], name: _Shelf, page: Annotated[int, Query(ge=0)] = 0
    ) -> dict[str, object]:
        learning = _is_learning(session)
        size = _EXAMPLES_PAGE_SIZE if name == "examples" else _PAGE_SIZE
        try:
            tiles, total = contents(name, category, slice(page * size, (page + 1) * size))
        except SavlError:
            if category in session.logbook.history().categories:
                raise
            # It has just gone, which the page is about to hear.
            return {"pictures": [], "total": 0, "page": 0, "pages": 1, "learning": True}
        pages = max(-(-total // size), 1)
        if page >= pages:
            return shelf(category, name, pages - 1)
        return {
            "pictures": tiles,
            "total": total,
            "page": page,
            "pages": pages,
            "learning": learning,
        }

    @router.get("/split")
    def split(category: Annotated[Id, Query()], parts: int) -> dict[str, object]:
        learning = _is_learning(session)
        groups = [_tiles(session, group) for group in shelves.proposed_split(category, parts)]
        return {"groups": groups, "learning": learning}

    @router.get("/frame")
    def frame(source: Annotated[Id, Query()], time: Annotated[Time, Query()]) -> Response:
        return _jpeg(lambda: pictures.frame(source, time))

    @router.get("/still")
    def still(still: Annotated[Text, Query()]) -> Response:
        return _jpeg(lambda: pictures.still(still))

    return router


def _is_learning(session: Session) -> bool:
    """Whether an edit has yet to reach the shelves. Mere watching is not waited for."""
    knowledge, journal = session.knowledge, session.logbook.history().journal
    unlearnt = journal[len(knowledge.history.journal) :] if knowledge else None
    return unlearnt is None or not all(isinstance(event, Watched) for event in unlearnt)


def _tiles(session: Session, exhibits: Sequence[Exhibit]) -> list[_Tile]:
    project = session.logbook.project
    has_shape = bool(project.recogniser.extractor.shape_dimensions)
    usual = project.recogniser.preset.bank.kernel.shape_share
    return [
        {
            "shown": {
                "source": each.source,
                "time": exact(each.time),
                "category": each.category,
                "examples": each.examples,
                "suggested": each.suggestion and each.suggestion.category,
            },
            "where": caption.source,
            "caption": caption.place,
            "percent": each.suggestion and round(each.suggestion.confidence * PERCENT),
            "usualWeight": usual if has_shape and len(each.examples) == 1 else None,
            "weight": each.shape_weight,
        }
        for each, caption in zip(exhibits, captions(exhibits, project.sources.all()), strict=True)
    ]


def _still(path: str) -> _Tile:
    still = PurePosixPath(path)
    return {"still": path, "where": str(still.parent), "caption": still.name}


def _jpeg(read: Callable[[], bytes]) -> Response:
    """A picture that cannot be had leaves its tile blank."""
    try:
        return Response(read(), media_type="image/jpeg")
    except SavlError:
        return Response(status_code=HTTPStatus.NO_CONTENT)
