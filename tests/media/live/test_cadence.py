"""A pause that is part of a sender's rhythm is told from a lost signal."""

from savl.media.live.cadence import Cadence

FRAME = 0.04


def flow(cadence, start, seconds, *, taking=None):
    """So many seconds of footage arrive from `start`, by default as they happen."""
    count = round(seconds / FRAME)
    for index in range(count):
        cadence.hear(start + index * (seconds if taking is None else taking) / count, FRAME)


def test_the_last_pictures_of_a_connection_that_times_out_are_no_signal():
    cadence = Cadence(0)
    flow(cadence, 0, 3)
    assert not cadence.is_lost(4.9)
    assert cadence.is_lost(5.1)
    flow(cadence, 8, 3 * FRAME, taking=0)
    assert all(cadence.is_lost(now) for now in (8.1, 9, 15))
    assert cadence.slack < 1

    cadence.restart(20)
    flow(cadence, 20, 1.2)
    assert not cadence.is_lost(21.2)


def test_a_sender_of_segments_is_live_between_them_once_it_has_paused():
    cadence = Cadence(0)
    for start in (0, 6, 12):
        flow(cadence, start, 6, taking=0.3)
    assert not cadence.is_lost(18)
    assert cadence.slack > 6
    assert cadence.is_lost(21)


def test_one_stall_in_a_steady_flow_does_not_slow_the_notice_of_the_next():
    cadence = Cadence(0)
    flow(cadence, 0, 30)
    flow(cadence, 34, 4, taking=0.1)
    flow(cadence, 34.1, 1)
    assert not cadence.is_lost(35.1)
    assert cadence.is_lost(37.2)
