"""Taking the secret out of a feed's address, and putting it back."""

import re
from typing import Literal
from urllib.parse import quote, unquote

type Secret = Literal["password", "address"]

_LOGIN = re.compile(r"\A(?P<user>\w+://[^:/?#]*):(?P<password>[^/?#]*)@")
_WITHOUT_KEYS = "camera:", "udp:"


def without_secret(text: str) -> tuple[str, Secret | None]:
    """What may be kept of an address, and what must then be asked for.

    A query may hold a token, and an RTMP path a stream key, so such an address is not kept at all.

    >>> without_secret("rtsp://admin:hunter2@camera.example/main")
    ('rtsp://admin:@camera.example/main', 'password')
    >>> without_secret("https://tv.example/live.m3u8?token=hunter2")
    ('', 'address')
    """
    if text.lower().startswith(_WITHOUT_KEYS) and "@" not in text:
        return text, None
    login = _LOGIN.match(text)
    rest = text[login.end() :] if login else text
    if "?" in rest or "@" in rest or text.lower().startswith("rtmp"):
        return "", "address"
    return with_password(text, ""), "password" if login and login["password"] else None


def with_password(text: str, password: str) -> str:
    return _LOGIN.sub(lambda login: f"{login['user']}:{quote(password, safe='')}@", text)


def normalised(text: str) -> str:
    """The same however the password's signs were escaped."""
    login = _LOGIN.match(text)
    return with_password(text, unquote(login["password"])) if login else text
