/* Plays one tone through raylib as the player changes device, and prints each rate that it mixes at.
 * It needs a PulseAudio server with the sinks "headset" and "speakers". */
#define _POSIX_C_SOURCE 199309L
#include <raylib_sound.h>
#include <time.h>

#include "check.h"

enum { RATE = 48000, PITCH = 400 };

static void push_frame(gifreplay *replay) {
    static const uint8_t pixels[16 * 16 * 4];
    gifreplay_frame frame = {.pixels = pixels, .bytes = sizeof pixels, .width = 16, .height = 16};
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    OK(gifreplay_push(replay, &frame, now.tv_sec + now.tv_nsec / 1e9));
}

/* Plays two seconds of the tone, and saves the last of them. */
static void save_tone(gifreplay *replay, const char *path) {
    static short samples[2 * RATE];
    for (int at = 0; at < 2 * RATE; at++) samples[at] = at * 2 * PITCH / RATE % 2 ? 20000 : -20000;
    Sound tone = LoadSoundFromWave((Wave){2 * RATE, RATE, 16, 1, samples});
    for (PlaySound(tone); IsSoundPlaying(tone); nanosleep(&(struct timespec){0, 30000000}, NULL))
        push_frame(replay);
    UnloadSound(tone);
    printf("%d\n", mix_rate());

    gifreplay_clip *clip;
    OK(gifreplay_clip_create(replay, &clip));
    OK(gifreplay_clip_last(clip, 1));
    save_as(clip, path, NULL);
}

int main(void) {
    SetTraceLogLevel(LOG_WARNING);
    gifreplay *replay;
    gifreplay_options options = test_options();
    options.flags |= GIFREPLAY_VIDEO;
    OK(gifreplay_create(&options, &replay));

    CHECK(system("pactl set-default-sink headset") == 0);
    InitAudioDevice();
    OK(start_recording_sound(replay));
    save_tone(replay, "first.mp4");

    CHECK(system("pactl set-default-sink speakers && pactl unload-module 0") == 0);
    save_tone(replay, "moved.mp4");

    stop_recording_sound();
    CloseAudioDevice();
    InitAudioDevice();
    OK(start_recording_sound(replay));
    save_tone(replay, "reopened.mp4");

    stop_recording_sound();
    CloseAudioDevice();
    gifreplay_destroy(replay);
    return 0;
}
