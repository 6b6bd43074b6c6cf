/**
 * Hears media elements through *twins*, which play the same file in step but not to the speakers.
 * To take the game's own element into Web Audio would silence one from another site, for good.
 */

import { markAsOurs } from "../ours.js";

/** A browser allows a page only so many players, and the game needs its own. */
const MAX_TWINS = 24;
/** A twin that is further than this from its element is moved. */
const MAX_DRIFT_SECONDS = 0.25;
const EVENTS = "playing pause ended emptied waiting seeked timeupdate volumechange ratechange";

interface Twin {
  audio: HTMLAudioElement;
  volume: GainNode;
  /** The element that it is playing along with. */
  original?: HTMLMediaElement | undefined;
}

export class Twins {
  private readonly context = new AudioContext();
  /** All that the twins play. */
  readonly bus = new GainNode(this.context);
  private readonly twins: Twin[] = [];
  private readonly followed = new WeakSet<HTMLMediaElement>();

  /** The `routed` elements are already heard in one of the game's contexts. */
  constructor(
    private readonly routed: WeakSet<HTMLMediaElement>,
    onStateChange: () => void,
  ) {
    this.context.onstatechange = onStateChange;
  }

  follow(element: HTMLMediaElement): void {
    if (this.followed.has(element)) return;
    this.followed.add(element);
    for (const type of EVENTS.split(" ")) element.addEventListener(type, () => this.match(element));
    this.match(element);
  }

  private match(element: HTMLMediaElement): void {
    const { paused, muted, readyState, currentSrc, currentTime } = element;
    const isPlaying = !paused && readyState >= element.HAVE_FUTURE_DATA;
    let twin = this.twins.find(({ original }) => original === element);
    if (!isPlaying || muted || !currentSrc || this.routed.has(element)) {
      if (!twin) return;
      twin.original = undefined;
      // A twin starts a little late, and so has the end of a short sound still to play.
      if (!element.ended) twin.audio.pause();
      return;
    }
    const isNew = !twin;
    twin ??= this.spare(currentSrc);
    if (!twin) return;
    const { audio } = twin;
    twin.original = element;
    twin.volume.gain.value = element.volume;
    Object.assign(audio, { loop: element.loop, playbackRate: element.playbackRate });
    const drift = Math.abs(audio.currentTime - currentTime);
    if (isNew || (drift > MAX_DRIFT_SECONDS && !audio.seeking)) audio.currentTime = currentTime;
    if (!isNew && (!audio.paused || audio.error)) return;
    // Either may be refused until the player has pressed something, as the game's own sound is.
    void Promise.allSettled([this.context.resume(), audio.play()]);
  }

  /** Best is one that has the file loaded. */
  private spare(src: string): Twin | undefined {
    const idle = this.twins.filter(({ original }) => !original);
    const loaded = idle.find(({ audio }) => audio.src === src);
    if (loaded) return loaded;
    const twin = this.twins.length < MAX_TWINS ? this.add() : idle[0];
    if (twin) twin.audio.src = src;
    return twin;
  }

  private add(): Twin {
    const audio = Object.assign(new Audio(), { crossOrigin: "anonymous" });
    markAsOurs(audio);
    const twin = { audio, volume: new GainNode(this.context) };
    this.context.createMediaElementSource(audio).connect(twin.volume).connect(this.bus);
    this.twins.push(twin);
    return twin;
  }
}
