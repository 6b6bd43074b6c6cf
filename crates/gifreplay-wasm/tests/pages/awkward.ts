/**
 * Small games that know nothing of gifreplay, and do the awkward things that exported ones do. They
 * are a classic script, and the address's hash names the one that runs.
 */

import { addCanvas, contextOf, fill, painter, type Kind, type Painter } from "./painters.js";

/** What the game has noticed. */
const played = {
  frames: 0,
  keys: [] as string[],
  errors: [] as string[],
  /** What each of its clocks read at each frame. */
  clocks: [] as number[][],
};

function step(paint: Painter, frameTime = performance.now()): void {
  const eventTime = new Event("tick").timeStamp;
  played.clocks.push([frameTime, performance.now(), Date.now(), new Date().getTime(), eventTime]);
  // The scene has colours for only so many frames.
  paint(played.frames++ % 144);
}

function everyFrame(callback: FrameRequestCallback): void {
  requestAnimationFrame(function frame(time) {
    requestAnimationFrame(frame);
    callback(time);
  });
}

async function plain(kind: Kind, canvas = addCanvas()): Promise<void> {
  const paint = await painter(canvas, kind);
  everyFrame((time) => step(paint, time));
}

function layer(style: string, width?: number, height?: number): HTMLCanvasElement {
  const canvas = addCanvas(width, height);
  canvas.style.cssText = `position: absolute; left: 0; top: 0; ${style}`;
  return canvas;
}

/** A second of a tone, as a WAV file of 8 bits. */
function toneFile(hertz: number): string {
  const rate = 8000;
  const text = (letters: string) => new TextEncoder().encode(letters);
  const wave = (_: unknown, at: number) => 128 + 40 * Math.sin((2 * Math.PI * hertz * at) / rate);
  const parts = [
    ...[text("RIFF"), Uint32Array.of(36 + rate), text("WAVEfmt ")],
    Uint32Array.of(16, 0x1_0001, rate, rate, 0x8_0001),
    ...[text("data"), Uint32Array.of(rate), Uint8Array.from({ length: rate }, wave)],
  ];
  return URL.createObjectURL(new Blob(parts, { type: "audio/wav" }));
}

function hum(context: AudioContext, frequency: number): GainNode {
  const [tone, volume] = [new OscillatorNode(context, { frequency }), new GainNode(context)];
  volume.gain.value = 0.2;
  tone.connect(volume).connect(context.destination);
  tone.start();
  return volume;
}

const sounds = { contexts: [] as AudioContext[], music: new Audio() };

const GAMES: Record<string, () => unknown> = {
  "2d": () => plain("2d"),
  webgl: () => plain("webgl"),
  webgl2: () => plain("webgl2"),
  webgpu: () => plain("webgpu"),

  /** In the frames between, it draws only into a texture. */
  async "every-second-frame"() {
    const canvas = addCanvas();
    const [paint, gl] = [await painter(canvas, "webgl"), contextOf(canvas, "webgl")];
    const framebuffer = gl.createFramebuffer();
    gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
    gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 1, 1, 0, gl.RGBA, gl.UNSIGNED_BYTE, null);
    const texture = gl.getParameter(gl.TEXTURE_BINDING_2D) as WebGLTexture;
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
    let isShown = false;
    everyFrame((time) => {
      isShown = !isShown;
      gl.bindFramebuffer(gl.FRAMEBUFFER, isShown ? null : framebuffer);
      if (isShown) step(paint, time);
      else gl.clear(gl.COLOR_BUFFER_BIT);
    });
  },

  async "two-callbacks"() {
    const canvas = addCanvas();
    const paint = await painter(canvas, "2d");
    everyFrame(() => fill(canvas, "white"));
    everyFrame((time) => step(paint, time));
  },

  async interval() {
    setInterval(step, 33, await painter(addCanvas(), "webgl"));
  },

  async "timeouts-of-text"() {
    const paint = await painter(addCanvas(), "2d");
    const tick = (): void => {
      step(paint);
      // eslint-disable-next-line @typescript-eslint/no-implied-eval -- Old games do.
      setTimeout("tick()", 30);
    };
    Object.assign(window, { tick });
    tick();
  },

  /** A blank loading screen, then the game in a shadow root, among canvases that are not it. */
  "one-of-dozens"() {
    const loading = addCanvas(300, 150);
    const gl = contextOf(loading, "webgl", { alpha: false });
    const others = Array.from({ length: 30 }, () => addCanvas(8, 8));
    for (const style of ["display: none", "visibility: hidden", "opacity: 0", "left: -999px"]) {
      others.push(layer(style, 400, 400));
    }
    others.push(Object.assign(document.createElement("canvas"), { width: 999, height: 999 }));
    layer("", 500, 500);
    let frames = 0;
    everyFrame(() => {
      if (++frames < 90) gl.clear(gl.COLOR_BUFFER_BIT);
      if (frames > 90) for (const canvas of others) fill(canvas, "white");
      if (frames !== 90) return;
      const [holder, canvas] = [document.createElement("div"), addCanvas()];
      holder.attachShadow({ mode: "closed" }).append(canvas);
      loading.replaceWith(holder);
      void plain("webgl2", canvas);
    });
  },

  async replaced() {
    let canvas = addCanvas();
    let paint = await painter(canvas, "2d");
    everyFrame((time) => {
      step(paint, time);
      if (played.frames % 10 > 0) return;
      canvas.remove();
      void painter((canvas = addCanvas()), "2d").then((next) => (paint = next));
    });
  },

  /** The backdrop is drawn once, and comes last in the document. */
  async layers() {
    const top = layer("z-index: 2");
    const paint = await painter(top, "2d");
    (await painter(layer("z-index: 1"), "2d"))(0);
    everyFrame((time) => {
      step(paint, time);
      contextOf(top, "2d").clearRect(0, 0, top.width, top.height / 2);
    });
  },

  worker() {
    const canvas = addCanvas().transferControlToOffscreen();
    const worker = new Worker("worker.js");
    worker.onmessage = () => played.frames++;
    worker.postMessage(canvas, [canvas]);
  },

  /** Art of 40x30, in blocks of 7. */
  "pixel-art"() {
    const context = contextOf(addCanvas(280, 210), "2d");
    const paint = (frame: number): void => {
      for (let at = 0; at < 40 * 30; at++) {
        context.fillStyle = ["red", "lime", "blue"][(((at * at) >> 3) + frame) % 3] ?? "";
        context.fillRect((at % 40) * 7, Math.floor(at / 40) * 7, 7, 7);
      }
    };
    everyFrame((time) => step(paint, time));
  },

  /** 400 Hz and 700 Hz from two contexts, 1000 Hz from an element, and 1300 Hz that nobody hears. */
  noisy() {
    const start = (): void => {
      for (const hertz of [400, 700]) {
        const context = new AudioContext();
        sounds.contexts.push(context);
        hum(context, hertz);
        hum(context, 1300).disconnect(context.destination);
      }
      void Object.assign(sounds.music, { src: toneFile(1000), loop: true }).play();
    };
    addEventListener("pointerdown", start, { once: true });
    // As engines do, in case the browser has stopped their sound.
    const unlock = () => sounds.contexts.map((context) => context.resume());
    addEventListener("click", unlock, true);
    return plain("2d");
  },
};

for (const type of ["keydown", "keyup"] as const) {
  const swallow = (event: KeyboardEvent): void => {
    played.keys.push(`${type} ${event.code}`);
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  addEventListener(type, swallow, true);
}
document.addEventListener("mousedown", (event) => event.preventDefault());
addEventListener("error", (event) => played.errors.push(event.message), true);
addEventListener("unhandledrejection", (event) => played.errors.push(String(event.reason)));

declare global {
  interface Window {
    played: typeof played;
    sounds: typeof sounds;
  }
}

Object.assign(window, { played, sounds });
GAMES[location.hash.slice(1)]?.();
