/* Records a raylib game's sound for its videos, at whatever rate the player's device has.
 *
 * raylib keeps one rate until CloseAudioDevice, even if the system moves the game to another device.
 */
#ifndef RAYLIB_SOUND_H
#define RAYLIB_SOUND_H

#include <gifreplay.h>
#include <raylib.h>
#include <stddef.h>

static gifreplay_sound *recorded_sound;

/* raylib mixes stereo floats. */
static inline void record_mix(void *samples, unsigned frames) {
    gifreplay_sound_push(recorded_sound, (const float *)samples, frames * 2);
}

/* raylib has no call for this, but it converts each sound that it loads to that rate. */
static inline int mix_rate(void) {
    static short silence[64];
    Wave wave = {64, 8000, 16, 1, silence};
    Sound converted = LoadSoundFromWave(wave);
    int rate = (int)converted.stream.sampleRate;
    UnloadSound(converted);
    return rate;
}

/* Call it after each InitAudioDevice. With no device, videos are silent. */
static inline gifreplay_status start_recording_sound(gifreplay *replay) {
    if (!IsAudioDeviceReady()) return GIFREPLAY_OK;
    gifreplay_status status = gifreplay_sound_create(replay, mix_rate(), 2, &recorded_sound);
    if (status == GIFREPLAY_OK) AttachAudioMixedProcessor(record_mix);
    return status;
}

/* Call it before each CloseAudioDevice. The sound so far stays in the replay. */
static inline void stop_recording_sound(void) {
    if (!recorded_sound) return;
    DetachAudioMixedProcessor(record_mix);
    gifreplay_sound_destroy(recorded_sound);
    recorded_sound = NULL;
}

#endif
