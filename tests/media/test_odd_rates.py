"""Timecode keeps up with the clock at rates that have no timecode of their own."""

from datetime import datetime
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from savl.export.window import window
from savl.media.timecode import Clock, time_of_day
from savl.pipeline.edits.shifting import read_offset, write_offset
from savl.pipeline.spans import Span
from savl.ui.ruler import ticks

HALF_PAL = Fraction("12.5")
ODD_RATES = [
    *map(Fraction, ("12.5", "7.5", "6.25", "0.5", "0.3", "1/60", "27.5", "29.5", "187.5")),
    *(Fraction(base * 1000, 1001) for base in (12, 15, 25)),
]


def reading(label, base):
    hours, minutes, seconds, frames = map(int, label.split(":"))
    return (hours * 60 + minutes) * 60 + seconds + Fraction(frames, base)


def test_12_5_takes_every_second_label_of_25():
    clock = Clock(HALF_PAL)

    assert [clock.label(frame) for frame in (12, 13, 330)] == [
        "00:00:00:24",
        "00:00:01:01",
        "00:00:26:10",
    ]


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(st.sampled_from(ODD_RATES), st.integers(0, 1_000_000), st.integers(0, 9))
def test_a_label_reads_as_the_clock_and_finds_its_frame_again(rate, hundredths, first):
    clock = Clock(rate, f"10:00:00:0{first}")
    frame = clock.frame(Fraction(hundredths, 100))

    label = clock.label(frame)

    elapsed = reading(label, clock.base) - reading(clock.start_timecode, clock.base)
    assert abs(elapsed - frame / rate) <= Fraction(1, 50)
    assert clock.parse(label) == frame / rate


def test_a_typed_label_between_two_slow_pictures_keeps_its_time():
    assert Clock(Fraction(1, 10), "10:00:00:00").parse("10:00:17:00") == 17


@pytest.mark.parametrize("rate", ODD_RATES[:5] + ODD_RATES[-3:], ids=str)
def test_a_live_camera_still_tells_the_time_after_an_hour(rate):
    clock = Clock(rate, time_of_day(datetime(2025, 6, 1, 14, 30, 5), rate))

    assert clock.label(0) == "14:30:05:00"
    assert abs(reading(clock.timecode(Fraction(3600)), clock.base) - 55_805) <= 1 / rate


def test_a_shift_is_not_rounded_to_a_slow_picture():
    clock = Clock(Fraction(1, 10), "10:00:00:00")

    offset = read_offset("+00:00:03:00", clock)

    assert (offset, write_offset(offset, clock)) == (3, "+00:00:03:00")
    assert clock.shifted(offset).label(1) == "10:00:13:00"


def test_a_span_of_timecodes_is_one_of_the_clock_even_through_midnight():
    clock = Clock(HALF_PAL, "23:59:50:00")

    assert window("23:59:56:00", "00:00:16:10", clock, Fraction(60)) == (6, Fraction("26.4"))


def test_the_ruler_is_marked_at_round_times():
    assert ticks(Clock(HALF_PAL), Span(Fraction(0), Fraction(15)), most=3) == [
        (0, "00:00:00:00"),
        (5, "00:00:05:00"),
        (10, "00:00:10:00"),
    ]
