// Times the way from an input to the picture that shows it. The page sends a ping as it would an
// input, the game names the first frame that it drew afterwards, and the video says when that shows.

/** @import { PingAnswer } from "./connection.js" */

/** The figure is the median of this many pings. */
const SAMPLES = 7;
/** An answer can come after its frame, so this many frames are remembered. */
const FRAMES = 120;

export class LatencyMeter {
  #pings = 0;
  /** Pings that have no answer, or whose frame has not shown. @type {{ number: number, sent: number, frame?: number }[]} */
  #waiting = [];
  /** @type {{ frame: number, shown: number }[]} */
  #frames = [];
  /** @type {number[]} */
  #samples = [];

  /** @param {HTMLVideoElement} video */
  constructor(video) {
    /** @type {VideoFrameRequestCallback} */
    const onFrame = (_, { rtpTimestamp, expectedDisplayTime }) => {
      video.requestVideoFrameCallback(onFrame);
      if (rtpTimestamp === undefined) return;
      this.#frames = [...this.#frames, { frame: rtpTimestamp, shown: expectedDisplayTime }].slice(
        -FRAMES,
      );
      this.#measure();
    };
    if ("requestVideoFrameCallback" in video) video.requestVideoFrameCallback(onFrame);
  }

  /** Gives the number for a ping that is being sent. */
  ping() {
    const ping = { number: ++this.#pings, sent: performance.now() };
    this.#waiting = [...this.#waiting, ping].slice(-SAMPLES);
    return ping.number;
  }

  /** @param {PingAnswer} answer */
  onAnswer(answer) {
    const ping = this.#waiting.find(({ number }) => number === answer.ping);
    if (ping) ping.frame = answer.frame;
    this.#measure();
  }

  /** Forgets what was measured before a break, or while the page was hidden. */
  reset() {
    this.#waiting = [];
    this.#frames = [];
    this.#samples = [];
  }

  /** In milliseconds, once it is known. */
  median() {
    return [...this.#samples].sort((a, b) => a - b)[this.#samples.length >> 1];
  }

  #measure() {
    this.#waiting = this.#waiting.filter(({ sent, frame: wanted }) => {
      if (wanted === undefined) return true;
      // The frame itself may have been skipped. `| 0` allows for RTP's clock wrapping at 32 bits.
      const first = this.#frames.find(({ frame }) => ((frame - wanted) | 0) >= 0);
      if (first) this.#samples = [...this.#samples, first.shown - sent].slice(-SAMPLES);
      return !first;
    });
  }
}
