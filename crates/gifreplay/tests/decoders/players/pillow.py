"""Plays each GIF with Pillow."""

import sys

from PIL import Image, ImageSequence

for path in sys.argv[1:]:
    with open(path + ".rgba", "wb") as rgba, open(path + ".delays", "w") as delays:
        for frame in ImageSequence.Iterator(Image.open(path)):
            rgba.write(frame.convert("RGBA").tobytes())
            print(frame.info["duration"] // 10, file=delays)
