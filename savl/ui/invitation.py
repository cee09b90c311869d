"""The address that a browser is started with, which other users can read in its command line."""

import secrets

from starlette.types import Scope

from savl.ui.peers import is_own_user


class Invitation:
    """A path that leads to the console once, and on Linux only for the user who runs SAVL.

    macOS and Windows hand a browser its address out of others' sight.
    """

    def __init__(self) -> None:
        self.path = f"/{secrets.token_urlsafe()}"
        self._is_used = False

    def redeem(self, scope: Scope) -> bool:
        """Whether this request is the one to be let in."""
        if self._is_used or not secrets.compare_digest(scope["raw_path"], self.path.encode()):
            return False
        self._is_used = is_own_user(scope)  # Another could otherwise be quicker than the browser.
        return self._is_used
