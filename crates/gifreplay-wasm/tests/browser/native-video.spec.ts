/** Chats play a shared clip in a browser, so the native encoder's files are played in them too. */

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { scene, sceneColors } from "../pages/scene.js";
import { fromXtask } from "../support/environment.js";
import { expect, test } from "../support/fixtures.js";
import { range } from "../support/gif.js";
import { BROWSER_TOLERANCE, expectColors, QUARTERS } from "../support/mp4.js";

const BEEP_AT_ONE_SECOND = "aevalsrc='0.5*sin(2*PI*880*t)*between(t,1,1.2)':s=44100:d=2";

test("the command's MP4 plays, with its colours and its beep @firefox", async ({ kitPage }) => {
  const [wav, mp4] = [test.info().outputPath("beep.wav"), test.info().outputPath("clip.mp4")];
  execFileSync(fromXtask("FFMPEG"), ["-v", "error", "-f", "lavfi", "-i", BEEP_AT_ONE_SECOND, wav]);
  const input = Buffer.concat(
    range(0, 40).map((frame) => Buffer.from(scene(frame, 203, 117).data)),
  );
  const words = ["encode", "-", "--size", "203x117", "--audio", wav, "-o", mp4];
  execFileSync(fromXtask("GIFREPLAY_COMMAND"), words, { input });

  const seen = await kitPage.evaluate(
    async ([base64, points]) => {
      const { kit } = window;
      return { ...(await kit.watch(base64, 1.22, points)), beep: await kit.firstBeep(base64) };
    },
    [readFileSync(mp4, "base64"), QUARTERS] as const,
  );
  expect([seen.width, seen.height]).toEqual([204, 118]);
  expect(Math.abs(seen.duration - 2)).toBeLessThan(0.05);
  expectColors(seen.colors, sceneColors(24), BROWSER_TOLERANCE);
  expect(Math.abs(seen.beep - 1)).toBeLessThan(0.01);
});
