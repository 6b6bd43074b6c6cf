/* Records four seconds of a bouncing ball, and saves the last three as replay.gif. It needs no window.
 *
 *     cc minimal.c $(pkg-config --cflags --libs gifreplay-static) -o minimal
 */
#include <gifreplay.h>
#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 320, HEIGHT = 180, FPS = 60, RADIUS = 16 };

static uint8_t pixels[HEIGHT][WIDTH][3];

static void check(gifreplay_status status) {
    if (status != GIFREPLAY_OK) {
        fprintf(stderr, "%s\n", gifreplay_error());
        exit(EXIT_FAILURE);
    }
}

static void draw(int tick) {
    int across = abs(tick % 180 - 90), hop = tick % 60 - 30;
    int ball_x = 25 + across * 3, ball_y = 50 + hop * hop / 8;
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            int dx = x - ball_x, dy = y - ball_y;
            bool is_ball = dx * dx + dy * dy < RADIUS * RADIUS;
            pixels[y][x][0] = is_ball ? 255 : 20;
            pixels[y][x][1] = is_ball ? 200 : (uint8_t)(30 + y / 3);
            pixels[y][x][2] = is_ball ? 60 : (uint8_t)(60 + y / 2);
        }
    }
}

int main(void) {
    /* This loop runs far faster than a game, so the recorder must wait rather than drop frames. */
    gifreplay_options options = {.struct_size = sizeof options, .flags = GIFREPLAY_NOT_LIVE};
    gifreplay *replay;
    check(gifreplay_create(&options, &replay));

    gifreplay_frame frame = {.pixels = pixels, .bytes = sizeof pixels,
                             .width = WIDTH, .height = HEIGHT, .format = GIFREPLAY_RGB};
    for (int tick = 0; tick < 4 * FPS; tick++) {
        draw(tick);
        check(gifreplay_push(replay, &frame, (double)tick / FPS));
    }

    gifreplay_clip *clip;
    check(gifreplay_clip_create(replay, &clip));
    check(gifreplay_clip_last(clip, 3));

    /* The save has its own thread. A game would play on, and ask for its progress. */
    gifreplay_saving *saving;
    const char *path;
    check(gifreplay_saving_create(clip, "replay.gif", NULL, &saving));
    check(gifreplay_saving_wait(saving, &path));
    printf("saved %s\n", path);

    gifreplay_saving_destroy(saving);
    gifreplay_clip_destroy(clip);
    gifreplay_destroy(replay);
    return EXIT_SUCCESS;
}
