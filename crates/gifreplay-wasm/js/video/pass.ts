/** A *pass*: one run of footage through the browser's encoders, into an MP4 in memory. */

import {
  AudioSample,
  AudioSampleSource,
  BufferTarget,
  Mp4OutputFormat,
  Output,
  Quality,
  VideoSample,
  VideoSampleSource,
} from "mediabunny";
import type { Footage } from "#video";
import { SAMPLE_RATE, VIDEO_CODECS, type SoundCodec, type VideoCodec } from "./codecs.js";
import { CHANNELS } from "./sound.js";

export const KEY_FRAME_SECONDS = 2;

/** What the wasm's pictures are. Tagged with BT.709's transfer, they would look pale on Apple's players. */
const SRGB_AS_BT709 = {
  primaries: "bt709",
  transfer: "iec61966-2-1",
  matrix: "bt709",
  fullRange: false,
} as VideoColorSpaceInit;

export type Span = [start: number, end: number];

export interface Picture {
  width: number;
  height: number;
  fps: number;
}

export interface Encoding {
  video: Picture & { codec: VideoCodec; bitrate: number };
  sound: { codec: SoundCodec; bitrate: number } | undefined;
  comment: string;
}

/**
 * Encodes the parts one after another. `onFrame` hears the seconds that are done, and may throw to
 * stop the pass.
 */
export async function encode(
  parts: Footage[],
  { video, sound, comment }: Encoding,
  onFrame: (seconds: number) => Promise<void>,
): Promise<Uint8Array<ArrayBuffer>> {
  const target = new BufferTarget();
  const output = new Output({ format: new Mp4OutputFormat({ fastStart: "in-memory" }), target });
  const pictures = pictureEncoder(video);
  const samples =
    sound &&
    new AudioSampleSource({ codec: sound.codec, quality: new Quality({ bitrate: sound.bitrate }) });
  output.addVideoTrack(pictures);
  if (samples) output.addAudioTrack(samples);
  if (comment) output.setMetadataTags({ comment });
  try {
    await output.start();
    let time = 0;
    for (const part of parts) {
      for (let data = part.nextPicture(); data; data = part.nextPicture()) {
        const span: Span = [time, (time += part.pictureSeconds())];
        await addPicture(pictures, data, video, span);
        if (samples) await addSound(samples, part, span);
        await onFrame(time);
      }
    }
    await output.finalize();
    return new Uint8Array(target.buffer as ArrayBuffer);
  } catch (error) {
    await output.cancel();
    throw error;
  }
}

function pictureEncoder({ codec, bitrate, fps }: Encoding["video"]): VideoSampleSource {
  return new VideoSampleSource({
    codec: VIDEO_CODECS[codec],
    quality: new Quality({ bitrate: Math.round(bitrate) }),
    keyFrameInterval: KEY_FRAME_SECONDS,
    // Given to the track instead, a rate would move each frame's time onto its grid.
    onEncoderConfig: (config) => (config.framerate = fps),
    onEncodedPacket: (packet, metadata) => {
      if (codec === "vp9" && packet.type === "key") tagVp9AsBt709(packet.data);
      // Firefox reports BT.709's transfer, whatever it was given.
      if (metadata?.decoderConfig) metadata.decoderConfig.colorSpace = SRGB_AS_BT709;
    },
  });
}

/** Firefox leaves the matrix out of a key frame's header, and players look for it there first. */
function tagVp9AsBt709(keyFrame: Uint8Array): void {
  // In profile 0, `color_space` is the first three bits after the sync code.
  const [at, bt709] = [4, 2];
  keyFrame[at] = ((keyFrame[at] ?? 0) & 0x1f) | (bt709 << 5);
}

async function addPicture(
  encoder: VideoSampleSource,
  i420: Uint8Array,
  { width, height }: Picture,
  [start, end]: Span,
): Promise<void> {
  const sample = new VideoSample(i420, {
    ...{ format: "I420", colorSpace: SRGB_AS_BT709, codedWidth: width, codedHeight: height },
    ...{ timestamp: start, duration: end - start },
  });
  await encoder.add(sample).finally(() => sample.close());
}

/** Rounds the two ends rather than the length, so that the error never builds up. */
async function addSound(encoder: AudioSampleSource, part: Footage, [start, end]: Span) {
  const first = Math.round(start * SAMPLE_RATE);
  const length = Math.round(end * SAMPLE_RATE) - first;
  if (length === 0) return;
  const sample = new AudioSample({
    ...{ format: "f32", sampleRate: SAMPLE_RATE, numberOfChannels: CHANNELS },
    ...{ data: part.nextSound(length * CHANNELS), timestamp: first / SAMPLE_RATE },
  });
  await encoder.add(sample).finally(() => sample.close());
}
