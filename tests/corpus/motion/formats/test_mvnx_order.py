import pytest

from corpus.motion.model import MotionError
from corpus.motion.reading import read_motion
from tests.corpus.motion.exporters import mvnx
from tests.corpus.motion.puppet import Take


def test_a_frame_before_the_segments_is_refused():
    data = mvnx(Take(frames=3)).replace(b"<segments>", b"<frame/><segments>")
    with pytest.raises(MotionError, match="no segments before its first frame"):
        read_motion(data, "a.mvnx")
