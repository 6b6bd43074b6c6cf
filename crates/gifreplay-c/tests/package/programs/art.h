/* The pixel art that window-test checks, at three times its size in a window with bars. */
enum { ART_WINDOW_WIDTH = 1000, ART_WINDOW_HEIGHT = 600 };

static uint8_t art_window[ART_WINDOW_HEIGHT][ART_WINDOW_WIDTH][4];

static void draw_art(bool is_bottom_up) {
    for (int row = 0; row < 510; row++) {
        for (int column = 0; column < 900; column++) {
            int x = column / 3, y = row / 3, number = (x * x * 3 + y * y * 5 + x * y) / 2 % 7 + 1;
            uint8_t *pixel = art_window[45 + (is_bottom_up ? 509 - row : row)][50 + column];
            for (int channel = 0; channel < 3; channel++) pixel[channel] = number >> channel & 1 ? 200 : 40;
        }
    }
}
