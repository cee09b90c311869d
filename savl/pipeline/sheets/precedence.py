"""Which rows of a list of tags are still to be saved, given what lists have said before.

The id of a row's event begins with a digest of what the row says, so a row is known when it comes
again. What an operator has said since in the console is never overruled by a list given again.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count
from uuid import NAMESPACE_OID, uuid5

from savl.pipeline.span_index import Extent, SpanIndex
from savl.project.events import Statement, Tagged
from savl.project.history import History

KEY_LENGTH = 32


def row_key(*parts: object) -> str:
    return uuid5(NAMESPACE_OID, " ".join(map(str, parts))).hex


def key_of(said: Statement) -> str:
    return row_key(said.source, said.category, said.time, said.end, isinstance(said, Tagged))


class ListedStatements:
    """The yeses and noes of lists that stand in a journal, and their order."""

    def __init__(self, history: History) -> None:
        self._ranks = count()
        self._rank_of: dict[str, int] = {}
        self._filed: dict[tuple[object, ...], SpanIndex[str, Statement]] = defaultdict(SpanIndex)
        for said in (event for event in history.journal if isinstance(event, Statement)):
            if history.stands(said) and said.id.startswith(key_of(said)):
                self._file(said)

    def unsaid(self, rows: Sequence[Statement]) -> Iterator[Statement]:
        """Those that are new, have been undone, or have been contradicted by another list.

        A row that is repeated counts where it comes last, so yes, no, yes is yes.
        """
        places = {key_of(said): place for place, said in enumerate(rows)}
        for key, place in sorted(places.items(), key=lambda item: item[1]):
            said, rank = rows[place], self._rank_of.get(key)
            if rank is None or any(
                self._rank_of[other] > rank and places.get(other, -1) < place
                for other in self._contradicting(said)
            ):
                self._file(said)
                yield said

    def _file(self, said: Statement) -> None:
        self._rank_of[key := key_of(said)] = next(self._ranks)
        self._index(said, isinstance(said, Tagged)).put(key, _extent(said), said)

    def _contradicting(self, said: Statement) -> Iterator[str]:
        near = self._index(said, not isinstance(said, Tagged)).touching(_extent(said))
        return (key for key, (_, _, other) in near.items() if _overlap(said, other))

    def _index(self, said: Statement, present: bool) -> SpanIndex[str, Statement]:
        return self._filed[said.source, said.category, present]


def _extent(said: Statement) -> Extent:
    return float(said.time), float(said.end or said.time)


def _overlap(one: Statement, other: Statement) -> bool:
    first, second = sorted((one, other), key=lambda said: said.time)
    return second.time == first.time or second.time < (first.end or first.time)
