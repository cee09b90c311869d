"""Choosing feeds on a page, and adding, renaming and stopping them while the console is open."""

from fastapi import APIRouter, Request

from savl.errors import SavlError
from savl.media.live.address import MAX_LABEL_LENGTH, Address, live_address, network_address
from savl.media.live.devices import Kind, list_devices
from savl.pipeline.sessions.session import Session
from savl.ui.fields import Id, Message, Text
from savl.ui.peers import is_this_machine


class FeedChoice(Message):
    camera: Text = ""
    microphone: Text = ""
    url: Text = ""
    label: Text = ""
    resume: bool = True

    def addresses(self) -> list[Address]:
        """Pipes, filters and growing files are for the command line alone."""
        chosen = (
            self._camera() if self.camera else None,
            network_address(self.url) if self.url else None,
        )
        addresses = [each for each in chosen if each]
        if self.label and len(addresses) > 1:
            raise SavlError("A name is for one feed. The console can add and name the other.")
        return [each.called(self.label) for each in addresses]

    def _camera(self) -> Address | None:
        if self.camera not in _plugged_in("camera"):
            raise SavlError("That camera is no longer plugged in.")
        if self.microphone and self.microphone not in _plugged_in("microphone"):
            raise SavlError("That microphone is no longer plugged in.")
        return live_address(f"{self.camera}?{self.microphone or 'microphone=none'}")


class Stopping(Message):
    feed: Id


class Renaming(Message):
    feed: Id
    label: Text


def feed_routes(session: Session) -> APIRouter:
    """None is a coroutine, so all run on worker threads."""
    router = APIRouter()

    @router.get("/feeds/choices")
    def choices(request: Request) -> dict[str, object]:
        check_is_at_hand(request)
        return feed_choices()

    @router.post("/feeds/add")
    def add(choice: FeedChoice, request: Request) -> str:
        check_is_at_hand(request)
        if len(addresses := choice.addresses()) != 1:
            raise SavlError("Choose either a camera or a URL.")
        return session.feeds.add(addresses[0], resume=choice.resume).id

    @router.post("/feeds/rename")
    def rename(wanted: Renaming) -> None:
        session.feeds.rename(wanted.feed, wanted.label)

    @router.post("/feeds/stop")
    def stop(wanted: Stopping) -> None:
        session.feeds.stop(wanted.feed)

    return router


def feed_choices() -> dict[str, object]:
    devices = {"cameras": _plugged_in("camera"), "microphones": _plugged_in("microphone")}
    return {**devices, "longestLabel": MAX_LABEL_LENGTH}


def check_is_at_hand(request: Request) -> None:
    if not is_this_machine(request.scope):
        raise SavlError(
            "A camera or a URL can be chosen only on the machine that runs SAVL, "
            "or named in its command."
        )


def _plugged_in(kind: Kind) -> dict[str, str]:
    return {device.name: device.description for device in list_devices(kind)}
