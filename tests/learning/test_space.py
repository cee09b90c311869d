import numpy as np

from savl.learning.kernels import Kernel
from savl.learning.space import Space
from savl.learning.warp import WarpSettings
from tests.learning.world import SHAPE, SUBJECTS, World


def space_of(stills, step):
    warp = WarpSettings(rank=24, step=step, margin=2)
    return Space(Kernel(kind="rbf"), warp, stills, SHAPE)


def test_stored_frames_follow_the_warp():
    world = World()
    stills, frames = [*map(world.still, SUBJECTS * 5)], [*map(world.frame, SUBJECTS * 20)]
    space = space_of(stills, step=0.2)

    for count in range(len(frames) + 1):
        space.hold(frames[:count], ())

    landmarks = space.landmarks(np.arange(len(space.keys)))
    afresh = landmarks.kernel_rows(np.stack([frame.vector for frame in frames]))
    np.testing.assert_allclose(space.kernel_matrix()[len(stills) :], afresh, atol=1e-4)


def test_a_stranger_is_where_it_would_be_had_it_not_pulled_the_warp():
    world = World()
    stills, frame = [*map(world.still, SUBJECTS * 5)], world.frame("boat", tagged_as="cat")
    warped, unmoved = space_of(stills, step=0.2), space_of(stills, step=0)
    for space in warped, unmoved:
        space.hold([frame], ())
    expected = unmoved.kernel_matrix()[-1, :-1]

    [stranger] = warped.as_strangers(warped.kernel_matrix(), [frame.shot])

    assert np.abs(warped.kernel_matrix()[-1, :-1] - expected).max() > 0.05
    np.testing.assert_allclose(stranger[:-1], expected, atol=1e-4)
