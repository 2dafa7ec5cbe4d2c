import pytest

from airdata_platform.addresses import is_url, plain_address
from airdata_platform.errors import AirdataError, PassingFault
from airdata_platform.reading.http import Client
from airdata_platform.settings import Settings
from airdata_platform_tests.loopback import Verbatim

OK = b"HTTP/1.1 200 OK\r\n"
BODY = b"x" * 1000
EMPTY = b"\r\nContent-Length: 0\r\n\r\n"


@pytest.fixture(params=["read", "download"])
def get(request, server, tmp_path):
    """Fetches a file that the server answers in the given ways, one per attempt."""

    def fetch(*answers, timeout=60):
        client = Client(Settings(http_timeout_seconds=timeout), attempts=len(answers))
        server.files["/file"] = BODY
        server.faults["/file"] = list(answers)
        if request.param == "read":
            return client.read(f"{server.url}/file")
        client.download(f"{server.url}/file", tmp_path / "file")
        return (tmp_path / "file").read_bytes()

    return fetch


@pytest.mark.parametrize(
    "answer",
    [Verbatim(OK + b"Content-Length: 1000\r\n\r\n", BODY), Verbatim(OK, b"X-Padding: " + BODY + EMPTY)],
    ids=["body", "headers"],
)
def test_a_trickle_times_out(get, answer):
    """Either would arrive whole in the end, so only the timeout can cause the fault."""
    with pytest.raises(PassingFault) as caught:
        get(answer, timeout=0.4)
    assert "command" not in caught.value.in_ui


def test_a_slow_line_may_take_longer_than_the_timeout(get):
    assert get(Verbatim(OK + b"Content-Length: 1000\r\n\r\n", BODY, step=14), timeout=3) == BODY


@pytest.mark.parametrize("header", [b"Content-Length: 1000, 1000", b"Content-Length: 1000\r\nETag: \xff\r\n \x01"])
def test_an_odd_header_that_can_be_understood_does_no_harm(get, header):
    assert get(Verbatim(OK + header + b"\r\n\r\n" + BODY)) == BODY


@pytest.mark.parametrize(
    "head",
    [
        OK + b"Content-Length: 1000, 999",
        OK + b"Content-Length: 1000\r\nContent-Encoding: gzip",
        OK + b"Transfer-Encoding: chunked",
        b"HTTP/1.1 301 Moved\r\nContent-Length: 1000\r\nLocation: http://[",
        b"HTTP/1.1 503 Busy\r\nContent-Length: 1000\r\nRetry-After: soon",
        b"hello",
    ],
)
def test_any_other_odd_answer_gets_a_message(get, head):
    with pytest.raises(AirdataError, match="/file"):
        get(Verbatim(head + b"\r\n\r\n" + BODY), timeout=0.4)


def test_a_download_that_is_resumed_at_the_wrong_place_starts_again(server, tmp_path):
    server.files["/file"] = body = bytes(range(256)) * 1000
    wrong = b"HTTP/1.1 206 Part\r\nContent-Length: 1\r\nContent-Range: bytes 7-7/256000\r\n\r\nx"
    server.faults["/file"] = ["cut", Verbatim(wrong)]
    Client(Settings()).download(f"{server.url}/file", tmp_path / "file")
    assert (tmp_path / "file").read_bytes() == body


def test_a_malformed_address_gets_a_message():
    with pytest.raises(AirdataError, match="malformed"):
        is_url("http://[")


@pytest.mark.parametrize("address", ["http://me:pa/ss@127.0.0.1:9", "http://me:pa#ss@127.0.0.1:9", "http://127.0.0.1?"])
def test_a_setting_refuses_an_at_sign_or_a_question_mark_anywhere_in_its_address(address):
    with pytest.raises(ValueError, match="no password or query"):
        plain_address(address)
