"""Opening a live source with FFmpeg, or saying plainly why it cannot be opened."""

import av
from av.container import InputContainer

from savl.errors import SavlError
from savl.media.limits import DECODER_LIMITS
from savl.media.live.address import Address

OPENING_SECONDS = 20.0
ANALYSED_SECONDS = 1


def open_address(address: Address) -> InputContainer:
    """Raises `SavlError`, without the address's secrets, if it cannot be opened."""
    try:
        return av.open(
            address.url,
            format=address.format,
            options=DECODER_LIMITS,
            container_options={
                "analyzeduration": str(ANALYSED_SECONDS * av.time_base),
                **address.options,
            },
            timeout=(OPENING_SECONDS, address.silence),
        )
    except av.FFmpegError as error:
        cause = "nothing arrived in time" if isinstance(error, av.ExitError) else error.strerror
        # FFmpeg's own message quotes the URL.
        raise SavlError(f"{address.name} cannot be opened: {cause}.") from None
