/* What the C tests share: checks that name their line, and the picture that they record. */
#include <gifreplay.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) check((condition), #condition, __LINE__)
#define OK(call) CHECK((call) == GIFREPLAY_OK)
/* The call must fail with this status, and these words in its message. */
#define FAILS(status, words, call) CHECK((call) == (status) && strstr(gifreplay_error(), (words)))

enum { WIDTH = 64, HEIGHT = 36 };

static inline void check(bool holds, const char *condition, int line) {
    if (!holds) {
        fprintf(stderr, "line %d: %s\nthe last error: %s\n", line, condition, gifreplay_error());
        exit(EXIT_FAILURE);
    }
}

/* Red, green, blue and grey quarters. The two middle rows are a grey of twice the number. */
static inline void card_pixel(int x, int y, int number, uint8_t rgb[3]) {
    static const uint8_t quarters[4][3] = {{255, 0, 0}, {0, 255, 0}, {0, 0, 255}, {128, 128, 128}};
    memcpy(rgb, quarters[(x >= WIDTH / 2) + 2 * (y >= HEIGHT / 2)], 3);
    if (y == HEIGHT / 2 || y == HEIGHT / 2 - 1) memset(rgb, 2 * number, 3);
}

/* The card in a block of just its size, so that valgrind sees a read past it. Free its pixels. */
static inline gifreplay_frame card(int number, int format, int padding, bool bottom_up) {
    int pixel_bytes = format == GIFREPLAY_RGB ? 3 : 4, stride = WIDTH * pixel_bytes + padding;
    size_t bytes = (size_t)(stride * HEIGHT - padding);
    uint8_t *pixels = (uint8_t *)calloc(bytes, 1);
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            uint8_t rgb[3], *at = pixels + (bottom_up ? HEIGHT - 1 - y : y) * stride + x * pixel_bytes;
            card_pixel(x, y, number, rgb);
            for (int channel = 0; channel < 3; channel++)
                at[channel] = rgb[format == GIFREPLAY_BGRA ? 2 - channel : channel];
        }
    }
    gifreplay_frame frame = {pixels, bytes, WIDTH, HEIGHT, format, padding ? stride : 0, bottom_up, false};
    return frame;
}

/* Pushes the cards from first up to end, 50 ms apart, in every layout by turns. */
static inline void play(gifreplay *replay, int first, int end) {
    for (int number = first; number < end; number++) {
        gifreplay_frame frame = card(number, number % 3, number % 2 * 7, number % 4 < 2);
        OK(gifreplay_push(replay, &frame, number * 0.05));
        free((void *)frame.pixels);
    }
}

/* Options that keep every frame, and every file in the working folder. */
static inline gifreplay_options test_options(void) {
    gifreplay_options options;
    memset(&options, 0, sizeof options);
    options.struct_size = sizeof options;
    options.folder = "replays";
    options.settings_file = "settings.toml";
    options.flags = GIFREPLAY_NOT_LIVE;
    return options;
}

/* Updates until the next event, which must be of this kind, and gives its text. */
static inline const char *await(gifreplay *replay, int kind) {
    gifreplay_event event;
    while (!gifreplay_next_event(replay, &event)) OK(gifreplay_update(replay, 0.01));
    if (event.kind != kind) fprintf(stderr, "event %d: %s\n", event.kind, event.text);
    CHECK(event.kind == kind);
    return event.text;
}

/* Saves a clip, waits for it, and destroys it. */
static inline void save_as(gifreplay_clip *clip, const char *name, const gifreplay_save_options *options) {
    gifreplay_saving *saving;
    const char *path;
    OK(gifreplay_saving_create(clip, name, options, &saving));
    gifreplay_clip_destroy(clip);
    OK(gifreplay_saving_wait(saving, &path));
    CHECK(strcmp(path, name) == 0);
    gifreplay_saving_destroy(saving);
}
