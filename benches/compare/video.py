#!/usr/bin/env python3
"""Runs gifreplay's MP4 beside x264 and our own GIF. docs/topics/performance.md explains the figures."""

from __future__ import annotations

import argparse
import json
import statistics
from pathlib import Path

from compare import BUILT, FFMPEG, PRESETS, ROOT, Bench, Command, Row, build, bytes_at_score, median_seconds, run

X264_CURVE = [8, 11, 14, 17, 20]
X264_TIMED = 14
# ffmpeg's quick conversions lose about a level, which would count against the codecs.
EXACT = "flags=bicubic+accurate_rnd+full_chroma_int+full_chroma_inp"


def x264(bench: Bench, crf: int, output: Path) -> Command:
    return [*FFMPEG, *bench.raw_input, "-vf", f"scale=out_color_matrix=bt709:{EXACT}", "-pix_fmt", "yuv420p",
            "-colorspace", "bt709", "-c:v", "libx264", "-preset", "veryfast", "-crf", str(crf), output]


def measure(bench: Bench, command: Command, video: Path, runs: int) -> Row:
    """Times a command that writes `video`, and scores what ffmpeg decodes from that."""
    wall = median_seconds(command, video, runs)
    shown = bench.folder / "shown.rgba"
    run([*FFMPEG, "-i", video, "-vf", f"scale={EXACT}", "-f", "rawvideo", "-pix_fmt", "rgba", shown])
    scores = json.loads(run([BUILT / "gifscore", bench.raw, bench.fps, shown, *bench.size.split("x")]))
    return scores | {"wall": wall, "bytes": video.stat().st_size}


def measure_all(bench: Bench, runs: int) -> dict[str, Row]:
    video = bench.folder / "x264.mp4"
    curve = {crf: measure(bench, x264(bench, crf, video), video, runs if crf == X264_TIMED else 1) for crf in X264_CURVE}
    rows = {"x264": curve[X264_TIMED], "GIF": bench.measure("balanced", bench.ours(), runs)}
    for preset in PRESETS:
        video = bench.folder / f"{preset}.mp4"
        rows[preset] = measure(bench, bench.ours("--preset", preset, output=video), video, runs)
    for row in rows.values():
        row["size"] = row["bytes"] / bytes_at_score(list(curve.values()), row["ssim2"])
        row["time"] = row["wall"] / rows["x264"]["wall"]
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clips", nargs="+", type=Path, help="lossless videos that ffmpeg reads")
    parser.add_argument("--runs", type=int, default=3, help="timed runs; the median is shown")
    args = parser.parse_args()
    build()

    print(f"{'clip':16}{'encoder':10}{'MB':>8}{'size':>7}{'ssim2':>7}{'worst':>7}{'wall':>7}")
    clips = []
    for clip in args.clips:
        clips.append(measure_all(Bench(clip, ROOT / "target" / "compare"), args.runs))
        for name, row in clips[-1].items():
            print(f"{clip.stem:16}{name:10}{row['bytes'] / 1e6:8.2f}{row['size']:7.2f}{row['ssim2']:7.1f}"
                  f"{row['ssim2_worst']:7.1f}{row['wall']:7.2f}", flush=True)
    print("\nssim2 is the mean, and ratios to x264 are geometric means:")
    for name in clips[0]:
        size, time = (statistics.geometric_mean(rows[name][key] for rows in clips) for key in ("size", "time"))
        score = statistics.mean(rows[name]["ssim2"] for rows in clips)
        print(f"{name:10} ssim2 {score:5.1f}  size {size:.2f}  time {time:.2f}")


if __name__ == "__main__":
    main()
