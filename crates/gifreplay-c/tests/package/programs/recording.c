/* Records, marks, trims, saves and encodes. The Rust side decodes the files. */
#include "check.h"
#include "art.h"

static gifreplay_clip *clip_of(const gifreplay *replay) {
    gifreplay_clip *clip;
    OK(gifreplay_clip_create(replay, &clip));
    return clip;
}

static void trims(void) {
    gifreplay *replay;
    gifreplay_options options = test_options();
    OK(gifreplay_create(&options, &replay));
    play(replay, 0, 11);
    CHECK(!gifreplay_is_due(replay, 0.51) && gifreplay_is_due(replay, 0.55));
    OK(gifreplay_mark(replay, "boss"));
    play(replay, 11, 20);
    OK(gifreplay_set_paused(replay, true));
    play(replay, 20, 30);
    OK(gifreplay_set_paused(replay, false));
    play(replay, 30, 40);

    double seconds;
    gifreplay_clip *whole = clip_of(replay), *middle = clip_of(replay);
    gifreplay_clip *last = clip_of(replay), *marked = clip_of(replay);
    OK(gifreplay_clip_duration(whole, &seconds));
    CHECK(seconds > 1.499 && seconds < 1.501);
    OK(gifreplay_clip_trim(middle, 0.25, 0.5));
    OK(gifreplay_clip_last(last, 0.2));
    OK(gifreplay_clip_around(marked, "boss", 0.1, 0.15));

    gifreplay_stats stats;
    OK(gifreplay_get_stats(replay, &stats));
    CHECK(stats.frames == 30 && stats.seconds == seconds && !stats.dropped_frames && stats.bytes);
    OK(gifreplay_clear(replay));
    OK(gifreplay_get_stats(replay, &stats));
    CHECK(stats.frames == 0);

    /* Clips outlive their recorder. */
    gifreplay_destroy(replay);
    save_as(middle, "middle.gif", NULL);
    save_as(last, "new folder/d\xC3\xA9j\xC3\xA0.gif", NULL);
    save_as(marked, "marked.gif", NULL);

    gifreplay_saving *saving, *again;
    const char *path;
    float progress = 0;
    OK(gifreplay_saving_create(whole, "whole.gif", NULL, &saving));
    while (progress < 1) OK(gifreplay_saving_progress(saving, &progress));
    OK(gifreplay_saving_cancel(saving));
    OK(gifreplay_saving_wait(saving, &path));
    OK(gifreplay_saving_wait(saving, &path));
    CHECK(strcmp(path, "whole.gif") == 0);
    gifreplay_saving_destroy(saving);
    /* It takes a number, and is finished though nothing waits for it. */
    OK(gifreplay_saving_create(whole, "whole.gif", NULL, &again));
    gifreplay_saving_destroy(again);
    gifreplay_clip_destroy(whole);
}

static void saves_to_the_folder(void) {
    gifreplay *replay;
    gifreplay_variable level = {"level", "1"};
    gifreplay_save_options save = {.struct_size = sizeof save, .comment = "{project_name} {level}"};
    gifreplay_options options = test_options();
    options.project_name = "Comet";
    options.file_name = "level {level}";
    options.variables = &level, options.variable_count = 1;
    options.save = &save;
    options.quick_save_seconds = 0.25, options.seconds = 0.5, options.fps = 10;
    options.max_width = WIDTH / 2, options.flags |= GIFREPLAY_PIXEL_ART;
    OK(gifreplay_create(&options, &replay));
    OK(gifreplay_quick_save(replay));
    CHECK(*await(replay, GIFREPLAY_SAVE_FAILED));

    play(replay, 0, 40);
    OK(gifreplay_set_variable(replay, "level", "2"));
    OK(gifreplay_quick_save(replay));
    CHECK(strstr(await(replay, GIFREPLAY_SAVED), "level 2.gif"));

    /* Destroying it finishes this save. */
    gifreplay_clip *clip = clip_of(replay);
    OK(gifreplay_set_variable(replay, "level", "3"));
    OK(gifreplay_save(replay, clip));
    gifreplay_clip_destroy(clip);
    gifreplay_destroy(replay);
}

static void finds_pixel_art(void) {
    gifreplay *replay;
    gifreplay_options options = test_options();
    gifreplay_frame frame = {.pixels = art_window, .bytes = sizeof art_window, .format = GIFREPLAY_RGBA,
                             .width = ART_WINDOW_WIDTH, .height = ART_WINDOW_HEIGHT};
    draw_art(false);
    OK(gifreplay_create(&options, &replay));
    OK(gifreplay_push(replay, &frame, 0));
    save_as(clip_of(replay), "art.gif", NULL);
    gifreplay_destroy(replay);
}

static void encode(const char *name, const gifreplay_save_options *options, bool keep_alpha) {
    gifreplay_encoder *encoder;
    const char *path;
    OK(gifreplay_encoder_create(name, options, &encoder));
    for (int number = 0; number < 20; number++) {
        gifreplay_frame frame = card(number, GIFREPLAY_RGBA, 0, false);
        frame.keep_alpha = keep_alpha;
        OK(gifreplay_encoder_push(encoder, &frame, 0.05));
        free((void *)frame.pixels);
    }
    OK(gifreplay_encoder_finish(encoder, &path));
    CHECK(strcmp(path, name) == 0);
    gifreplay_encoder_destroy(encoder);
}

int main(void) {
    trims();
    saves_to_the_folder();
    finds_pixel_art();

    static const uint8_t magenta[2][4] = {{255, 0, 255, 255}, {255, 0, 255, 0}};
    gifreplay_frame logo = {.pixels = magenta, .bytes = sizeof magenta, .width = 2, .height = 1};
    gifreplay_save_options stamped = {.struct_size = sizeof stamped, .watermark = &logo, .plays = 3,
                                      .preset = GIFREPLAY_BEST, .threads = 2, .site = "Discord"};
    gifreplay_save_options capped = {.struct_size = sizeof capped, .max_bytes = 600,
                                     .preset = GIFREPLAY_FAST, .quality = 90};
    encode("encoded.gif", NULL, false);
    encode("clear.gif", NULL, true);
    encode("stamped.gif", &stamped, false);
    encode("capped.gif", &capped, false);
    return 0;
}
