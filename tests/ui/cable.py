"""A fault in the connection between the page and the server, for a test to work."""

from playwright.sync_api import Page, WebSocketRoute

from savl.ui.channel import HEARTBEAT


class Cable:
    """Lies in one of the page's sockets, and can lose actions, hold answers back or be cut.

    It must be laid before the page is opened. A new connection starts with no fault.
    """

    def __init__(self, page: Page, socket: str = "control") -> None:
        self.loses_actions = self.holds_answers = self._stays_cut = False
        self._held: list[str | bytes] = []
        page.route_web_socket(f"**/{socket}", self._connect)

    def let_through(self) -> None:
        """The answers that are held, and no later ones."""
        for _ in range(len(self._held)):
            self._page.send(self._held.pop(0))

    def release(self) -> None:
        while self._held:
            self.let_through()
        self.holds_answers = False

    def cut(self, *, for_good: bool = False) -> None:
        self._stays_cut = for_good
        for end in (self._page, self._server):
            end.close()

    def _connect(self, page: WebSocketRoute) -> None:
        if self._stays_cut:
            page.close()
            return
        self._page, self._server = page, (server := page.connect_to_server())
        self.loses_actions = self.holds_answers = False
        self._held.clear()
        page.on_message(
            lambda sent: (self.loses_actions and sent != HEARTBEAT) or server.send(sent)
        )

        def answer(sent: str | bytes) -> None:
            if self.holds_answers and sent != HEARTBEAT:
                self._held.append(sent)
            else:
                page.send(sent)

        server.on_message(answer)
