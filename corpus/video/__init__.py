"""Video in the one delivery format, whether we drew it or a lab filmed it.

That is H.264 in MP4: yuv420p in BT.709, a fast start, a constant rate from zero, and no metadata.
"""

from corpus.video.encoding import FILMED, VideoWriter, drawn, to_image, writing
from corpus.video.probing import MAX_PIXELS, VideoFacts, probe
from corpus.video.transcoding import MAX_SECONDS, transcode

__all__ = [
    "FILMED",
    "MAX_PIXELS",
    "MAX_SECONDS",
    "VideoFacts",
    "VideoWriter",
    "drawn",
    "probe",
    "to_image",
    "transcode",
    "writing",
]
