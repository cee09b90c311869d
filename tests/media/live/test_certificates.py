"""Nothing is sent to a server whose certificate fails, however an address leads to it."""

import re
from datetime import UTC, datetime

import pytest
import trustme

from savl.errors import SavlError
from savl.media.live.address import live_address
from savl.media.live.feed import Feed
from savl.media.probe import probe_source
from tests.media.live.tapes import played, steady
from tests.senders import LOOPBACK, until
from tests.websites import answering, fingerprint, issued, playlist, redirect, self_signed

FAULTS = {
    "camera": "it is self-signed",
    "misnamed": "it is for another name",
    "expired": "it has expired",
    "stranger": "it is signed by an authority that this computer does not trust",
}
ROUTES = {
    "redirect": redirect,
    "segment": playlist,
    "variant": lambda url: f"#EXTM3U\n#EXT-X-STREAM-INF:BANDWIDTH=1\n{url}\n".encode(),
    "key": lambda url: playlist("own", tags=f'#EXT-X-KEY:METHOD=AES-128,URI="{url}"'),
    "header": lambda url: playlist("own", tags=f'#EXT-X-MAP:URI="{url}"'),
}


@pytest.fixture(scope="module")
def certificates(tmp_path_factory):
    """The good one's authority is trusted, as one of the system's would be."""
    folder, authority, here = tmp_path_factory.mktemp("tls"), trustme.CA(), ["localhost", LOOPBACK]
    authority.cert_pem.write_to_path(folder / "authority.pem")
    long_ago = datetime(2020, 1, 1, tzinfo=UTC)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SSL_CERT_FILE", str(folder / "authority.pem"))
        yield {
            "good": issued(authority, folder / "good", here),
            "camera": self_signed(folder),
            "misnamed": issued(authority, folder / "misnamed", ["other.example"]),
            "expired": issued(authority, folder / "expired", here, not_after=long_ago),
            "stranger": issued(trustme.CA(), folder / "stranger", here),
        }


def refusal(url):
    with pytest.raises(SavlError) as refused:
        probe_source(url)
    assert "hunter2" not in str(refused.value)
    return str(refused.value)


@pytest.mark.parametrize("host", [LOOPBACK, "localhost"])
@pytest.mark.parametrize("scheme", ["https", "rtsps", "rtmps"])
@pytest.mark.parametrize("fault", FAULTS)
def test_a_bad_certificate_is_refused_with_its_cause(fault, scheme, host, certificates, website):
    site = website(certificates[fault])

    message = refusal(f"{scheme}://me:hunter2@{host}:{site.server_port}/live/a?token=hunter2")

    assert FAULTS[fault] in message
    assert f"#trust={fingerprint(certificates[fault])}" in message
    assert site.heard == []


@pytest.mark.parametrize("first", ["good", None])
@pytest.mark.parametrize("route", ROUTES)
def test_so_is_one_that_an_address_leads_to(route, first, certificates, website, segments):
    site, other = website(certificates.get(first)), website(certificates["misnamed"])
    site.pages = {"/live": ROUTES[route](f"{other.url}/a?token=hunter2"), "/own": segments[0]}

    assert f"the certificate of {other.host} is not trusted" in refusal(f"{site.url}/live")
    assert other.heard == []


@pytest.mark.parametrize("first", ["good", None])
def test_good_certificates_are_accepted_all_the_way(
    first, certificates, website, segments, received
):
    site, lists, store = (website(certificates.get(each)) for each in (first, "good", "good"))
    site.pages["/live"] = redirect(f"{lists.url}/event/master")
    lists.pages = {
        "/event/master": ROUTES["variant"]("hd/list"),
        "/event/hd/list": playlist("0.ts", f"https://localhost:{store.server_port}/1.ts"),
        "/event/hd/0.ts": segments[0],
    }
    store.pages["/1.ts"] = segments[1]

    assert played(received(f"{site.url}/live").tape) == steady(range(96))


@pytest.mark.parametrize("fault", FAULTS)
def test_doing_as_the_refusal_says_trusts_the_camera(
    fault, certificates, website, segments, received
):
    camera, store = website(certificates[fault]), website(certificates["good"])
    camera.pages = {"/live": playlist("0.ts", f"{store.url}/1.ts"), "/0.ts": segments[0]}
    store.pages["/1.ts"] = segments[1]
    [advice] = re.findall(r"#trust=\w+", refusal(f"{camera.url}/live"))

    assert played(received(f"{camera.url}/live{advice}").tape) == steady(range(96))


@pytest.mark.parametrize("scheme", ["https", "rtsps", "rtmps"])
def test_trusting_one_certificate_trusts_no_other(scheme, certificates, website):
    impostor = website(certificates["stranger"])
    trust = f"#trust={fingerprint(certificates['camera'])}"

    assert "is not trusted" in refusal(f"{scheme}://me:hunter2@{impostor.host}/live/a{trust}")
    assert impostor.heard == []


def test_a_fingerprint_may_be_written_as_browsers_show_it():
    address = live_address(f"rtsps://cam.example/a#trust={':'.join(['AB'] * 32)}#trust={'0' * 64}")
    assert (address.url, address.trusted) == ("rtsps://cam.example/a", {"ab" * 32, "0" * 64})
    with pytest.raises(SavlError, match="64 hex digits"):
        live_address("rtsps://cam.example/a#trust=yes")


def test_each_reconnection_is_checked(certificates, website, segments, tmp_path):
    camera = website(certificates["good"])

    def once(_):
        camera.certificate = certificates["camera"]
        return 200, {"Content-Length": None}, segments[0]

    camera.pages["/live"] = once
    with Feed(live_address(f"{camera.url}/live"), tmp_path) as feed:
        until(lambda: any("self-signed" in each for each in feed.status().problems))
    assert len(camera.heard) == 1


def test_a_later_segment_that_is_refused_is_reported(certificates, website, segments, received):
    site, other = website(), website(certificates["camera"])
    site.pages = {
        "/live": playlist("0", "1", f"{other.url}/2"),
        "/0": segments[0],
        "/1": segments[1],
    }

    [problem] = received(f"{site.url}/live").status().problems

    assert f"the certificate of {other.host} is not trusted" in problem
    assert other.heard == []


@pytest.mark.parametrize("kind", ["good", *FAULTS])
def test_a_redirect_from_rtsp_is_checked(kind, certificates, website):
    other = website(certificates[kind])

    with answering(f"RTSP/1.0 302 Moved\r\nCSeq: 1\r\nLocation: rtsps://{other.host}/a") as host:
        refusal(f"rtsp://me:hunter2@{host}/a")
    assert bool(other.heard) == (kind == "good")


def test_a_server_without_tls_is_said_to_be_so():
    with answering("HTTP/1.0 400 Bad Request") as host:
        assert "does not answer in TLS" in refusal(f"https://{host}/a")
