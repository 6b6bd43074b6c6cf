/** The script that the tag loads for `data-video`. */

import { createVideoRecorder } from "../../video/index.js";
import { loan } from "./borrowed.js";
import { Mixer } from "./mixer.js";

loan.createRecorder = async (options, sounds) => {
  const recorder = await createVideoRecorder(options);
  if (recorder.codecs.video) {
    const mixer = new Mixer(recorder, sounds);
    // Apart from the game's call that made the change, which must not fail with it.
    sounds.onChange = () => {
      Promise.resolve()
        .then(() => mixer.update())
        .catch(reportError);
    };
    sounds.onChange();
  }
  return recorder;
};
