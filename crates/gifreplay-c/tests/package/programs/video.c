/* Three seconds at 20 fps, which flash and beep at 2.5 s and are paused from 1 s to 1.5 s. */
#include "check.h"

enum { RATE = 8000, SAMPLES_A_FRAME = RATE / 20 };

int main(void) {
    gifreplay *replay;
    gifreplay_sound *sound;
    gifreplay_options options = test_options();
    options.flags |= GIFREPLAY_VIDEO;
    OK(gifreplay_create(&options, &replay));
    FAILS(GIFREPLAY_INVALID, "sample rate", gifreplay_sound_create(replay, 48, 1, &sound));
    OK(gifreplay_sound_create(replay, RATE, 1, &sound));
    FAILS(GIFREPLAY_INVALID, "samples", gifreplay_sound_push(sound, NULL, 1));

    for (int number = 0; number < 60; number++) {
        bool is_on = number == 50 || number == 51;
        uint8_t pixels[16 * 16 * 4];
        memset(pixels, is_on ? 250 : 20, sizeof pixels);
        gifreplay_frame frame = {.pixels = pixels, .bytes = sizeof pixels, .width = 16, .height = 16};
        OK(gifreplay_set_paused(replay, number >= 20 && number < 30));
        OK(gifreplay_push(replay, &frame, number * 0.05));

        float silence[SAMPLES_A_FRAME] = {0};
        int16_t beep[SAMPLES_A_FRAME];
        for (int at = 0; at < SAMPLES_A_FRAME; at++) beep[at] = at % 8 < 4 ? 15000 : -15000;
        if (is_on) OK(gifreplay_sound_push_i16(sound, beep, SAMPLES_A_FRAME));
        else OK(gifreplay_sound_push(sound, silence, SAMPLES_A_FRAME));
    }

    gifreplay_clip *clip;
    OK(gifreplay_clip_create(replay, &clip));
    OK(gifreplay_clip_trim(clip, 0.5, 2.25));
    gifreplay_destroy(replay);
    gifreplay_sound_destroy(sound);
    save_as(clip, "boss.MP4", NULL);
    return 0;
}
