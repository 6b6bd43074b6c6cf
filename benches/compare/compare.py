#!/usr/bin/env python3
"""Runs gifreplay beside gifski and ffmpeg on any clips. docs/topics/performance.md explains the figures."""

from __future__ import annotations

import argparse
import hashlib
import json
import math
import shlex
import shutil
import statistics
import subprocess
import sys
import time
from fractions import Fraction
from pathlib import Path

from plot import plot

ROOT = Path(__file__).resolve().parents[2]
BUILT = ROOT / "target" / "release"
FFMPEG = ["ffmpeg", "-v", "error", "-y"]
PALETTE_FILTER = "split[a][b];[a]palettegen[p];[b][p]paletteuse"
GIFSKI_DEFAULT = 90
GIFSKI_CURVE = [60, 80, 90, 95, 98, 99, 100]
OUR_CURVE = [40, 50, 60, 70, 80, 85, 90]
PRESETS = ["fast", "balanced", "best"]

Command = list[str | Path]
Row = dict[str, float]


def run(command: Command) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def build() -> None:
    run(["cargo", "build", "--release", "--manifest-path", ROOT / "Cargo.toml", "--target-dir", BUILT.parent,
         "-p", "gifreplay-cli", "-p", "gifreplay-benches", "--features", "score", "--bins"])


def median_seconds(command: Command, output: Path, runs: int) -> float:
    walls = []
    for _ in range(runs):
        output.unlink(missing_ok=True)
        start = time.perf_counter()
        run(command)
        walls.append(time.perf_counter() - start)
    return statistics.median(walls)


class Bench:
    """Measures encoders on one clip, which it decodes once and keeps."""

    def __init__(self, clip: Path, cache: Path) -> None:
        probe = run(["ffprobe", "-v", "error", "-select_streams", "v", "-show_streams", "-of", "json", clip])
        stream = json.loads(probe)["streams"][0]
        self.width, self.size = str(stream["width"]), f"{stream['width']}x{stream['height']}"
        self.fps = f"{float(Fraction(stream['r_frame_rate'])):.10g}"
        self.folder = cache / f"{clip.stem}-{hashlib.sha256(clip.read_bytes()).hexdigest()[:8]}"
        self.raw, self.gif = self.folder / "clip.rgba", self.folder / "out.gif"
        self.raw_input: Command = ["-f", "rawvideo", "-pix_fmt", "rgba", "-s", self.size,
                                   "-r", self.fps, "-i", self.raw]
        if not (self.folder / "ready").exists():
            self.folder.mkdir(parents=True, exist_ok=True)
            run([*FFMPEG, "-i", clip, "-f", "rawvideo", "-pix_fmt", "rgba", self.raw])
            # Stored PNGs, so that gifski spends no time on inflating them.
            run([*FFMPEG, *self.raw_input, "-pix_fmt", "rgb24", "-compression_level", "0",
                 self.folder / "%06d.png"])
            (self.folder / "ready").touch()

    def measure(self, name: str, command: Command, runs: int = 1) -> Row:
        """Times a command that writes `self.gif`, scores that, and keeps it under `name`."""
        wall = median_seconds(command, self.gif, runs)
        kept = self.gif.replace(self.folder / f"{name}.gif")
        return json.loads(run([BUILT / "gifscore", self.raw, self.fps, kept])) | {"wall": wall}

    def gifski(self, quality: int) -> Command:
        frames = sorted(self.folder.glob("*.png"))
        return ["gifski", "-q", "-r", self.fps, "-W", self.width, "-Q", str(quality), "-o", self.gif, *frames]

    def ffmpeg(self) -> Command:
        return [*FFMPEG, *self.raw_input, "-lavfi", PALETTE_FILTER, self.gif]

    def ours(self, *flags: str, output: Path | None = None) -> Command:
        return [BUILT / "gifreplay", "encode", self.raw, "--size", self.size, "--input-fps", self.fps,
                "-o", output or self.gif, *flags]

    def gifski_curve(self) -> list[Row]:
        """Size and score at each gifski quality. They do not depend on timing, so they are kept."""
        kept = self.folder / "curve.json"
        if not kept.exists():
            kept.write_text(json.dumps([self.measure(f"gifski-{q}", self.gifski(q)) for q in GIFSKI_CURVE]))
        return json.loads(kept.read_text())

    def rows(self, runs: int, rivals: list[list[str]]) -> dict[str, Row]:
        curve = self.gifski_curve()
        commands = {"gifski": self.gifski(GIFSKI_DEFAULT), "ffmpeg": self.ffmpeg()}
        commands |= {name: [*shlex.split(command), self.raw, self.gif] for name, command in rivals}
        commands["fast-1"] = self.ours("--preset", "fast", "--threads", "1")
        commands |= {preset: self.ours("--preset", preset) for preset in PRESETS}
        rows = {name: self.measure(name, command, runs) for name, command in commands.items()}
        for row in rows.values():
            row["size"] = row["bytes"] / bytes_at_score(curve, row["ssim2"])
            row["speed"] = rows["gifski"]["wall"] / row["wall"]
        return rows

    def plot(self, title: str) -> str:
        curves = {"gifski": self.gifski_curve()}
        for preset in ("fast", "balanced"):
            curves[f"gifreplay {preset}"] = [
                self.measure(f"{preset}-{q}", self.ours("--preset", preset, "--quality", str(q))) for q in OUR_CURVE
            ]
        points = {name: [(row["bytes"] / 1e6, row["ssim2"]) for row in rows] for name, rows in curves.items()}
        return plot(title, points)


def bytes_at_score(curve: list[Row], score: float) -> float:
    """The fewest bytes that the curve's encoder needs for this score, log-interpolated and clamped to its range."""
    front: list[Row] = []
    for point in sorted(curve, key=lambda row: row["bytes"]):
        if not front or point["ssim2"] > front[-1]["ssim2"]:
            front.append(point)
    if score <= front[0]["ssim2"]:
        return front[0]["bytes"]
    for low, high in zip(front, front[1:]):
        if score <= high["ssim2"]:
            share = (score - low["ssim2"]) / (high["ssim2"] - low["ssim2"])
            return low["bytes"] * math.pow(high["bytes"] / low["bytes"], share)
    return front[-1]["bytes"]


def show(clip: str, rows: dict[str, Row]) -> None:
    for name, row in rows.items():
        print(f"{clip:16}{name:10}{row['bytes'] / 1e6:8.3f}{row['size']:7.2f}{row['ssim2']:7.1f}"
              f"{row['ssim2_worst']:7.1f}{row['block_error']:7.1f}{row['stuck_error']:6}{row['flicker_percent']:8.2f}"
              f"{row['wall']:7.2f}{'  exact' if row['exact'] else ''}", flush=True)


def summarise(title: str, clips: list[dict[str, Row]]) -> None:
    print(f"\n{title} (ssim2 is the mean, ratios to gifski are geometric means):")
    for name in clips[0]:
        size, speed = (statistics.geometric_mean(rows[name][key] for rows in clips) for key in ("size", "speed"))
        score = statistics.mean(rows[name]["ssim2"] for rows in clips)
        print(f"{name:10} ssim2 {score:5.1f}  size {size:.2f}  speed {speed:.1f}x")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clips", nargs="+", type=Path, help="lossless videos that ffmpeg reads")
    parser.add_argument("--runs", type=int, default=3, help="timed runs; the median is shown")
    parser.add_argument("--rival", nargs=2, action="append", default=[], metavar=("NAME", "COMMAND"),
                        help="another encoder, run as COMMAND RAW.rgba OUT.gif")
    parser.add_argument("--plot", type=Path, help="write the last clip's size and quality curves to this SVG")
    parser.add_argument("--cache", type=Path, default=ROOT / "target" / "compare",
                        help="where decoded clips and every GIF stay")
    args = parser.parse_args()
    for tool in ("ffmpeg", "ffprobe", "gifski"):
        if not shutil.which(tool):
            sys.exit(f"{tool} is not on the PATH")
    build()

    print(f"{'clip':16}{'encoder':10}{'MB':>8}{'size':>7}{'ssim2':>7}{'worst':>7}{'block':>7}{'stuck':>6}{'flicker':>8}{'wall':>7}")
    kinds: dict[str, list[dict[str, Row]]] = {}
    for clip in args.clips:
        bench = Bench(clip, args.cache)
        rows = bench.rows(args.runs, args.rival)
        show(clip.stem, rows)
        kinds.setdefault("Palettised" if rows["ffmpeg"]["palettised"] else "True-colour", []).append(rows)
    for kind, clips in kinds.items():
        summarise(f"{kind} clips", clips)
    if args.plot:
        args.plot.write_text(bench.plot(clip.stem), encoding="utf-8")


if __name__ == "__main__":
    main()
