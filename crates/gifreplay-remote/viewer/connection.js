// One WebRTC connection to the game. `src/input/message.rs` describes what is sent on it.

/**
 * @typedef {{ button: [string, boolean] } | { axis: [string, number] }
 *   | { pointer: [number, number] | null } | { ping: number } | "release"} GameEvent
 * @typedef {{ ping: number, frame: number }} PingAnswer
 */

/**
 * @typedef {object} Status
 * @property {string} title
 * @property {string} help
 * @property {number | null} place How many will play before this viewer, if it ever may.
 * @property {number} viewers
 * @property {boolean} offersClips
 */

/**
 * Why a connection is over. "unreachable": the request to join failed. "blocked": that was
 * answered, but WebRTC never connected. "goodbye": the game has quit. "silent": any other loss.
 * @typedef {Refusal | "unreachable" | "blocked" | "goodbye" | "silent"} Ending
 */

/** The game answers every ping, so this much silence means that it is out of reach. */
const SILENCE_MS = 6000;

/** The game said no, in a sentence for the viewer. */
export class Refusal extends Error {
  /** @param {string} reason @param {number} status */
  constructor(reason, status) {
    super(reason);
    this.status = status;
  }
}

/** Makes a request with the link's secret. @param {string} path @param {RequestInit} options */
export async function post(path, options = {}) {
  // A chat program may leave the sentence's punctuation on the link.
  const secret = /[0-9a-f]+/.exec(location.hash)?.[0] ?? "";
  const headers = { Authorization: `Bearer ${secret}` };
  const response = await fetch(path, { ...options, method: "POST", headers });
  if (!response.ok) throw new Refusal(await response.text(), response.status);
  return response;
}

export class Connection {
  #peer = new RTCPeerConnection({ bundlePolicy: "max-bundle" });
  // Reliable and ordered, so no press or release is lost.
  #channel = this.#peer.createDataChannel("input");
  #ended = new AbortController();
  #silenceTimer = 0;
  /** What it would mean if the connection ended now. @type {Ending} */
  #ending = "blocked";

  /**
   * @param {HTMLVideoElement} video
   * @param {{ onOpen: () => void, onMessage: (message: Status | PingAnswer) => void }} listener
   */
  constructor(video, { onOpen, onMessage }) {
    const { receiver } = this.#peer.addTransceiver("video", { direction: "recvonly" });
    this.#channel.onopen = () => {
      this.#ending = "silent";
      video.srcObject = new MediaStream([receiver.track]);
      onOpen();
    };
    this.#channel.onmessage = (/** @type {MessageEvent<string>} */ { data }) => {
      this.#restartSilenceTimer();
      const /** @type {unknown} */ parsed = JSON.parse(data);
      const message = /** @type {Status | PingAnswer | { hasEnded: true }} */ (parsed);
      if ("hasEnded" in message) {
        this.#ending = "goodbye";
        this.close();
      } else onMessage(message);
    };
    this.#channel.onclosing = this.#channel.onclose = () => this.close();
  }

  /** Connects, and settles once that is over. @param {number} seat @returns {Promise<Ending>} */
  async run(seat) {
    const { signal } = this.#ended;
    const ended = new Promise((resolve) => signal.addEventListener("abort", resolve));
    try {
      // It goes with no address of ours: the game learns that from our first packet.
      const offer = await this.#peer.createOffer();
      await this.#peer.setLocalDescription(offer);
      this.#restartSilenceTimer();
      const answer = await post(`join?${seat}`, { body: offer.sdp ?? "", signal });
      await this.#peer.setRemoteDescription({ type: "answer", sdp: await answer.text() });
      this.#restartSilenceTimer();
      await ended;
      return this.#ending;
    } catch (error) {
      if (error instanceof Refusal) return error;
      // It is how `fetch` reports a network's failure.
      return error instanceof TypeError ? "unreachable" : "silent";
    } finally {
      this.close();
    }
  }

  /** @param {GameEvent[]} events */
  send(events) {
    if (this.#channel.readyState === "open") this.#channel.send(JSON.stringify(events));
  }

  close() {
    clearTimeout(this.#silenceTimer);
    this.#peer.close();
    this.#ended.abort();
  }

  #restartSilenceTimer() {
    clearTimeout(this.#silenceTimer);
    this.#silenceTimer = window.setTimeout(() => this.close(), SILENCE_MS);
  }
}
