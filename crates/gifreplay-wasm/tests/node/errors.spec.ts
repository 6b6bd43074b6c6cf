import type { RawImage } from "gifreplay";
import { pushFrames, scene } from "../pages/scene.js";
import { expect, test } from "../support/fixtures.js";

const invalid = (text: string) => ({
  name: "GifReplayError",
  code: "invalid-option",
  message: expect.stringContaining(text),
});

test("a recorder's bad option is named", async ({ createRecorder }) => {
  const cases: [object, string][] = [
    [{ secnods: 5 }, 'unknown option "secnods"'],
    [{ toString: 5 }, 'unknown option "toString"'],
    [{ fps: "20" }, 'invalid fps: it must be a number above 0, not "20"'],
    [{ fps: 5000 }, "invalid fps"],
    [{ seconds: NaN }, "invalid seconds"],
    [{ maxWidth: 1.5 }, "invalid maxWidth"],
    [{ budgetMb: 1e9 }, "invalid budgetMb"],
    [{ compact: 1 }, "invalid compact"],
    [{ filter: "cubic" }, 'one of "smooth", "nearest"'],
    [{ background: "#12" }, "invalid background"],
  ];
  for (const [options, text] of cases) {
    await expect(createRecorder(options)).rejects.toMatchObject(invalid(text));
  }
});

test("a save's bad option is named, and the buffer is kept", async ({ createRecorder }) => {
  const recorder = await createRecorder();
  await pushFrames(recorder, 0, 10);
  const cases: [unknown, string][] = [
    [8, "invalid options: it must be an object"],
    [{ maxbytes: 1e6 }, 'unknown option "maxbytes"'],
    [{ last: -1 }, "invalid last"],
    [{ last: null }, "invalid last"],
    [{ last: 1, start: 0 }, "only one of last, around, or start and end"],
    [{ start: 2, end: 1 }, "invalid end"],
    [{ quality: 300 }, "invalid quality"],
    [{ preset: "slow" }, "invalid preset"],
    [{ loop: 0 }, "invalid loop"],
    [{ speed: 1e6 }, "invalid speed"],
    [{ sizeCap: "x", maxBytes: 1e6 }, "either it or maxBytes"],
    [{ width: 60_000, height: 60_000 }, "past the limit"],
    [{ enlarge: 1.5 }, "invalid enlarge"],
    [{ enlarge: 60_000 }, "past the limit"],
    [{ enlarge: 2, width: 32 }, "either it, or width"],
    [{ crop: { x: 0, y: 0, w: 9, h: 9 } }, 'unknown option "crop.w"'],
    [{ crop: { x: 60, y: 0, width: 9, height: 9 } }, "invalid crop"],
    [{ around: { marker: "boss", before: 1, after: 1 } }, 'no marker named "boss"'],
    [{ comment: "{levle}", variables: { level: 1 } }, 'variable "levle"'],
    [{ variables: { level: {} } }, "invalid variables.level"],
    [{ watermark: { image: scene(0), opacity: 2 } }, "invalid watermark.opacity"],
    [{ watermark: { image: {} } }, "invalid watermark.image"],
    [{ signal: new AbortController() }, "invalid signal"],
  ];
  for (const [options, text] of cases) {
    await expect(recorder.save(options as object)).rejects.toMatchObject(invalid(text));
  }
  expect((await recorder.save()).summary.frames).toBe(10);
});

test("a bad frame is refused, and recording goes on", async ({ createRecorder }) => {
  const recorder = await createRecorder({ budgetMb: 1 });
  const cases: [object, string][] = [
    [{ ...scene(0), height: 37 }, "too short: 64x37 needs 9472 bytes, not 9216"],
    [{ ...scene(0), width: 0 }, "invalid image.width"],
    [{ ...scene(0), data: [1, 2] }, "invalid image.data"],
  ];
  for (const [image, text] of cases) {
    await expect(recorder.push(image as RawImage)).rejects.toMatchObject(invalid(text));
  }
  await expect(recorder.push(scene(0), NaN)).rejects.toMatchObject(invalid("timeMs"));
  expect(() => recorder.capture(null as never)).toThrow("invalid canvas");
  expect(() => recorder.configure({ fps: 5000 })).toThrow("invalid fps");
  const tooBig = recorder.push(scene(0, 640, 360), 0);
  await expect(tooBig).rejects.toMatchObject({ code: "budget-too-small" });
  await pushFrames(recorder, 1, 4);
  expect((await recorder.stats()).frames).toBe(3);
});
