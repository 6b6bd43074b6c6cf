/* Bricks, the game that raylib.c and sdl.c show. It knows nothing of either, or of gifreplay.
 *
 * Places are shares of the window's width and height, from its top left corner.
 */
#include <stdbool.h>

enum { COLUMNS = 12, ROWS = 5, BRICKS = COLUMNS * ROWS, MOST_BOXES = BRICKS + 3 };

typedef struct Box {
    float x, y, width, height;
    unsigned char red, green, blue;
} Box;

typedef struct Bricks {
    Box paddle, ball;
    float speed_x, speed_y;
    bool is_broken[BRICKS];
    int broken;
} Bricks;

static Bricks bricks_start(void) {
    return (Bricks){.paddle = {0.42f, 0.92f, 0.16f, 0.025f, 230, 230, 240},
                    .ball = {0.5f, 0.6f, 0.018f, 0.032f, 255, 255, 255},
                    .speed_x = 0.25f,
                    .speed_y = -0.6f};
}

static Box brick(int index) {
    int row = index / COLUMNS, column = index % COLUMNS;
    return (Box){0.024f + 0.08f * (float)column, 0.08f + 0.055f * (float)row, 0.072f, 0.042f,
                 (unsigned char)(240 - 45 * row), (unsigned char)(70 + 30 * row),
                 (unsigned char)(90 + 40 * row)};
}

static bool touch(Box a, Box b) {
    return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

/* Plays for that many seconds, with the paddle's middle at x. */
static void bricks_play(Bricks *game, float seconds, float x, bool is_hurried) {
    Box *ball = &game->ball;
    /* After a long frame, the ball must not pass through anything. */
    float step = (seconds < 0.03f ? seconds : 0.03f) * (is_hurried ? 2 : 1);
    game->paddle.x = x - game->paddle.width / 2;
    ball->x += game->speed_x * step;
    ball->y += game->speed_y * step;
    if (game->speed_x < 0 ? ball->x < 0 : ball->x + ball->width > 1) game->speed_x *= -1;
    if (game->speed_y < 0 && ball->y < 0) game->speed_y *= -1;
    if (game->speed_y > 0 && touch(*ball, game->paddle)) {
        game->speed_x = (ball->x + ball->width / 2 - x) * 6;
        game->speed_y *= -1;
    }
    for (int index = 0; index < BRICKS; index++) {
        if (!game->is_broken[index] && touch(*ball, brick(index))) {
            game->is_broken[index] = true;
            game->broken++;
            game->speed_y *= -1;
            break;
        }
    }
    if (ball->y > 1 || game->broken == BRICKS) *game = bricks_start();
}

/* Lists what to draw in a window of this size, in pixels, and returns the count. */
static int bricks_boxes(const Bricks *game, int width, int height, Box boxes[MOST_BOXES]) {
    int count = 0;
    boxes[count++] = (Box){0, 0, 1, 1, 24, 48, 96};
    boxes[count++] = game->paddle;
    boxes[count++] = game->ball;
    for (int index = 0; index < BRICKS; index++) {
        if (!game->is_broken[index]) boxes[count++] = brick(index);
    }
    for (Box *box = boxes; box < boxes + count; box++) {
        box->x *= (float)width, box->width *= (float)width;
        box->y *= (float)height, box->height *= (float)height;
    }
    return count;
}
