import * as three from "three";
import { report } from "./outcome.js";
import { addCanvas, captureFrames } from "./painters.js";
import { sceneColors } from "./scene.js";

report(async (recorder) => {
  const canvas = addCanvas();
  const renderer = new three.WebGLRenderer({ canvas, antialias: true });
  const camera = new three.PerspectiveCamera(50, 128 / 72).translateZ(3);
  const world = new three.Scene();
  const boxes = [0, 1, 2, 3].map((quarter) => {
    const box = new three.Mesh(new three.BoxGeometry(2, 2, 0.1), new three.MeshBasicMaterial());
    box.position.set(quarter % 2 ? 1 : -1, quarter > 1 ? -1 : 1, 0);
    world.add(box);
    return box;
  });
  const paint = (frame: number): void => {
    sceneColors(frame).forEach((color, quarter) => {
      boxes[quarter]?.material.color.setStyle(`rgb(${color.join()})`);
    });
    renderer.render(world, camera);
  };
  await captureFrames(recorder, canvas, paint, [0, 10]);
});
