"""WebM movies, as FFmpeg reads them."""
import json
import shutil
import subprocess

import numpy
import pytest
from PIL import Image

pytestmark = pytest.mark.skipif(not shutil.which("ffmpeg"), reason="FFmpeg is not installed")

GRAPH = """
scree: 1
frames: {start: 5, end: 64, fps: %s}
outputs:
  scene:
    type: rigid_bodies
    points: {type: points, count: 3}
    shape: {type: box_shape}
    position: vec(index * 1.2, 0, sin(frame / 5 + index))
    color: rgb(0.05 + 0.8 * (index == 0), 0.05 + 0.8 * (index == 1), 0.05 + 0.8 * (index == 2))
"""
# Both are odd, which the halved planes of color must allow for.
WIDTH, HEIGHT = 129, 73


def write(scree, folder, fps, *options):
    (folder / "graph.yaml").write_text(GRAPH % fps)
    return scree.write(folder / "graph.yaml", folder / "a.webm", "--size", f"{WIDTH}x{HEIGHT}", *options)


def quiet_output(program, *words):
    done = subprocess.run([program, "-v", "warning", *map(str, words)], capture_output=True, check=True)
    assert done.stderr == b""
    return done.stdout


def decoded(movie, *options):
    pixels = quiet_output("ffmpeg", *options, "-i", movie, "-f", "rawvideo", "-pix_fmt", "rgb24", "-")
    return numpy.frombuffer(pixels, numpy.uint8).reshape(-1, HEIGHT, WIDTH, 3).astype(int)


@pytest.mark.parametrize("fps", [24, 29.97, 0.01, 5000])
def test_every_frame_comes_at_its_time(scree, tmp_path, fps):
    movie = write(scree, tmp_path, fps, "--frames", "7..12")
    probe = json.loads(quiet_output("ffprobe", "-of", "json", "-show_format", "-show_streams", "-show_frames",
                                    movie))
    (stream,) = probe["streams"]
    assert (stream["codec_name"], stream["width"], stream["height"]) == ("vp9", WIDTH, HEIGHT)
    assert [float(frame["pts_time"]) * fps for frame in probe["frames"]] == pytest.approx(range(6), abs=0.13)
    assert float(probe["format"]["duration"]) == pytest.approx(6 / fps, rel=0.01)


def test_it_shows_what_the_pictures_do_and_can_be_entered_anywhere(scree, tmp_path):
    frames = decoded(write(scree, tmp_path, 20, "-o", tmp_path / "##.png"))
    pictures = numpy.stack([Image.open(path).convert("RGB") for path in sorted(tmp_path.glob("*.png"))])
    assert frames.shape == pictures.shape
    for index, frame in enumerate(frames):
        errors = numpy.abs(pictures - frame).mean(axis=(1, 2, 3))
        assert errors[index] < 3 and errors[index] == errors[max(0, index - 3):index + 4].min()
    assert (decoded(tmp_path / "a.webm", "-ss", 2.6) == frames[52:]).all()


def test_it_is_the_same_at_any_thread_count(scree, tmp_path):
    one, four = (write(scree, tmp_path, 24, "--frames", "5..9", "--threads", n).read_bytes() for n in (1, 4))
    assert one == four
