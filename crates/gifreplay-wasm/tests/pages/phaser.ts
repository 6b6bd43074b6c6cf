import Phaser from "phaser";
import { report } from "./outcome.js";
import { FRAME_MS, sceneColors } from "./scene.js";

report(async (recorder) => {
  let frame = 0;
  let isWaiting = false;
  let graphics: Phaser.GameObjects.Graphics | undefined;
  const game = new Phaser.Game({
    ...{ type: Phaser.WEBGL, width: 128, height: 72, banner: false, audio: { noAudio: true } },
    scene: {
      update(this: Phaser.Scene) {
        graphics = (graphics ?? this.add.graphics()).clear();
        for (const [quarter, color] of sceneColors(frame).entries()) {
          graphics.fillStyle(Phaser.Display.Color.GetColor(...color));
          graphics.fillRect((quarter % 2) * 64, (quarter >> 1) * 36, 64, 36);
        }
      },
    },
  });
  await new Promise<void>((resolve) => {
    game.events.on(Phaser.Core.Events.POST_RENDER, () => {
      if (!graphics || isWaiting || frame === 10) return;
      recorder.capture(game.canvas, frame * FRAME_MS);
      isWaiting = true;
      void recorder.stats().then(() => {
        isWaiting = false;
        if (++frame === 10) resolve();
      });
    });
  });
});
