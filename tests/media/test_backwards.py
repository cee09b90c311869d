from fractions import Fraction

from savl.media.backwards import backwards
from savl.media.file import FileSource
from tests.videos import RATE, numbered_video, read_number


def numbers(video, start, stride=1):
    with FileSource(video) as source:
        return [read_number(frame.picture()) for frame in backwards(source, start, stride)]


def test_every_frame_comes_once_however_unevenly_they_are_timed(tmp_path):
    times = [n / RATE + (10 if n > 40 else 0) for n in range(80)]
    video = numbered_video(tmp_path / "a.mp4", times=times)
    assert numbers(video, times[70]) == list(range(70, -1, -1))
    assert numbers(video, Fraction(0)) == [0]


def test_a_stride_ends_on_the_first_frame(tmp_path):
    video = numbered_video(tmp_path / "a.mp4", 120)
    assert numbers(video, 116 / RATE, stride=4) == list(range(116, -1, -4))
