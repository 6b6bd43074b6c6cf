/** A WebGL game in which each small sprite is a draw call of its own. It knows nothing of gifreplay. */

import { addCanvas, contextOf, nextFrame } from "../tests/pages/painters.js";

const VERTICES = `uniform vec2 place;
  void main() { gl_Position = vec4(place, 0, 1); gl_PointSize = 4.0; }`;
const FRAGMENTS = "void main() { gl_FragColor = vec4(1, 0.6, 0.2, 1); }";

let draw: (timeMs: number) => void;

function startDraws(count: number): void {
  const gl = contextOf(addCanvas(1280, 720), "webgl2", { antialias: false, alpha: false });
  const program = gl.createProgram();
  for (const [kind, source] of [
    [gl.VERTEX_SHADER, VERTICES],
    [gl.FRAGMENT_SHADER, FRAGMENTS],
  ] as const) {
    const shader = gl.createShader(kind) as WebGLShader;
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  gl.useProgram(program);
  const place = gl.getUniformLocation(program, "place");
  draw = (timeMs) => {
    gl.clear(gl.COLOR_BUFFER_BIT);
    for (let sprite = 0; sprite < count; sprite++) {
      gl.uniform2f(place, Math.sin(sprite + timeMs / 900), Math.cos(sprite * 1.7 + timeMs / 700));
      // Most calls draw nothing, or an emulated GPU would take a tenth of a second for each frame.
      gl.drawArrays(gl.POINTS, 0, sprite % 250 === 0 ? 1 : 0);
    }
  };
}

/** Returns the mean milliseconds from frame to frame, and in the draw calls. */
async function playDraws(frames: number): Promise<{ frame: number; calls: number }> {
  const start = await nextFrame();
  let [timeMs, calls] = [start, 0];
  for (let frame = 0; frame < frames; frame++) {
    const before = performance.now();
    draw(timeMs);
    calls += performance.now() - before;
    timeMs = await nextFrame();
  }
  return { frame: (timeMs - start) / frames, calls: calls / frames };
}

declare global {
  interface Window {
    startDraws: typeof startDraws;
    playDraws: typeof playDraws;
  }
}

Object.assign(window, { startDraws, playDraws });
