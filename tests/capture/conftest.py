from fractions import Fraction

import av
import numpy as np
import pytest


@pytest.fixture
def card():
    """Four colours, so that any turn or flip shows."""
    colours = np.array([[(200, 30, 30), (30, 200, 30)], [(30, 30, 200), (220, 220, 220)]], np.uint8)
    return colours.repeat(24, 0).repeat(32, 1)


@pytest.fixture
def film(tmp_path, card):
    def write(name="a.mp4", times=(0, 40, 80), codec="libx264", layout="yuv420p", prepare=None, **colour):
        """`times` are in milliseconds."""
        path = tmp_path / name
        with av.open(f"file:{path}", "w") as container:
            stream = container.add_stream(codec, 25, width=64, height=48, pix_fmt=layout)
            stream.codec_context.time_base = Fraction(1, 25 if name.endswith(".avi") else 1000)
            if prepare:
                prepare(stream)
            for time in times:
                picture = av.VideoFrame.from_ndarray(card).reformat(format=layout, **colour)
                picture.pts, picture.time_base = time, Fraction(1, 1000)
                container.mux(stream.encode(picture))
            container.mux(stream.encode())
        return path

    return write
