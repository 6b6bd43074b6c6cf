/* An SDL 3 game with instant replay, on any of SDL's renderers. Each added line ends in a plus.
 *
 * The mouse moves the paddle, and its button or Space hurries the ball. F11 opens the overlay (F9 on
 * macOS), and F10 saves the last seconds.
 *
 *     cc sdl.c $(pkg-config --cflags --libs sdl3 gifreplay-static) -o bricks
 */
#include <SDL3/SDL.h>
#include <gifreplay.h> // +

#include "bricks.h"

int main(void) {
    SDL_Window *window;
    SDL_Renderer *renderer;
    if (!SDL_Init(SDL_INIT_VIDEO) ||
        !SDL_CreateWindowAndRenderer("Bricks", 1280, 720, SDL_WINDOW_RESIZABLE, &window, &renderer)) {
        SDL_Log("%s", SDL_GetError());
        return 1;
    }
    SDL_SetRenderVSync(renderer, 1);
    Bricks game = bricks_start();
    SDL_FPoint mouse = {640, 0};
    bool is_pressed = false, has_space = false, is_playing = true;

    gifreplay *replay;                                                                     // +
    gifreplay_options options = {.struct_size = sizeof options, .project_name = "Bricks"}; // +
    if (gifreplay_create(&options, &replay)) SDL_Log("%s", gifreplay_error());             // +

    for (double before = SDL_GetTicksNS() / 1e9, now; is_playing; before = now) {
        for (SDL_Event event; SDL_PollEvent(&event);) {
            switch (event.type) {
            case SDL_EVENT_QUIT:
                is_playing = false;
                break;
            case SDL_EVENT_KEY_DOWN:
            case SDL_EVENT_KEY_UP:
                if (event.key.key == SDLK_SPACE) has_space = event.key.down;
                gifreplay_key(replay, SDL_GetKeyName(event.key.key), event.key.down, // +
                              event.key.mod & SDL_KMOD_SHIFT ? GIFREPLAY_SHIFT : 0); // +
                break;
            case SDL_EVENT_MOUSE_MOTION:
                mouse = (SDL_FPoint){event.motion.x, event.motion.y};
                gifreplay_pointer(replay, GIFREPLAY_MOUSE, mouse.x, mouse.y, is_pressed); // +
                break;
            case SDL_EVENT_MOUSE_BUTTON_DOWN:
            case SDL_EVENT_MOUSE_BUTTON_UP:
                if (event.button.button == SDL_BUTTON_LEFT) is_pressed = event.button.down;
                gifreplay_pointer(replay, GIFREPLAY_MOUSE, mouse.x, mouse.y, is_pressed); // +
                break;
            }
        }
        int width, height;
        SDL_GetRenderOutputSize(renderer, &width, &height);
        now = SDL_GetTicksNS() / 1e9;
        if (!gifreplay_is_open(replay)) // +
            bricks_play(&game, now - before, mouse.x / width, is_pressed || has_space);

        Box boxes[MOST_BOXES];
        for (Box *it = boxes, *end = it + bricks_boxes(&game, width, height, boxes); it < end; it++) {
            SDL_SetRenderDrawColor(renderer, it->red, it->green, it->blue, 255);
            SDL_RenderFillRect(renderer, &(SDL_FRect){it->x, it->y, it->width, it->height});
        }

        /* Reading the screen waits for the GPU, so it is done only when a capture is due. */
        SDL_Surface *raw = gifreplay_is_due(replay, now) ? SDL_RenderReadPixels(renderer, NULL) : NULL; // +
        SDL_Surface *shot = raw ? SDL_ConvertSurface(raw, SDL_PIXELFORMAT_RGBA32) : NULL;        // +
        if (shot) gifreplay_push(replay, &(gifreplay_frame){shot->pixels, shot->pitch * shot->h, // +
                                          shot->w, shot->h, .stride = shot->pitch}, now);        // +
        SDL_DestroySurface(shot);                                                                // +
        SDL_DestroySurface(raw);                                                                 // +

        gifreplay_image top;                                                                     // +
        gifreplay_update(replay, now - before);                                                  // +
        if (gifreplay_paint(replay, width, height, 1, &top) == GIFREPLAY_OK && top.rgba) {       // +
            SDL_Texture *it = SDL_CreateTexture(renderer, SDL_PIXELFORMAT_RGBA32, 0, top.width, top.height); // +
            SDL_UpdateTexture(it, NULL, top.rgba, top.width * 4);                                // +
            SDL_RenderTexture(renderer, it, NULL, &(SDL_FRect){top.x, top.y, top.width, top.height}); // +
            SDL_DestroyTexture(it);                                                              // +
        }                                                                                        // +
        SDL_RenderPresent(renderer);
    }
    gifreplay_destroy(replay); // +
    SDL_Quit();
    return 0;
}
