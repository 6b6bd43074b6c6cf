/* A raylib 6 game with instant replay, read back through OpenGL. Each added line ends in a plus.
 *
 * The mouse moves the paddle, and its button or Space hurries the ball. F11 opens the overlay (F9 on
 * macOS), and F10 saves the last seconds.
 *
 *     cc raylib.c $(pkg-config --cflags --libs raylib gifreplay-static) -o bricks
 */
#include <gifreplay.h> // +
#include <raylib.h>
#include <rlgl.h> // +

#include "bricks.h"

int main(void) {
    SetTraceLogLevel(LOG_WARNING); // + or raylib logs each new texture
    SetConfigFlags(FLAG_WINDOW_RESIZABLE);
    InitWindow(1280, 720, "Bricks");
    SetTargetFPS(60);
    SetExitKey(KEY_NULL); // + as Escape closes the overlay
    Bricks game = bricks_start();

    gifreplay *replay;                                                                     // +
    gifreplay_options options = {.struct_size = sizeof options, .project_name = "Bricks"}; // +
    if (gifreplay_create(&options, &replay)) TraceLog(LOG_ERROR, "%s", gifreplay_error()); // +
    Texture2D overlay = {0};                                                               // +

    while (!WindowShouldClose()) {
        int width = GetScreenWidth(), height = GetScreenHeight();
        Vector2 mouse = GetMousePosition();
        bool is_pressed = IsMouseButtonDown(MOUSE_BUTTON_LEFT);

        int shift = IsKeyDown(KEY_LEFT_SHIFT) || IsKeyDown(KEY_RIGHT_SHIFT);                // +
        for (int key = KEY_SPACE; key <= KEY_KP_ENTER; key++)                               // +
            if (IsKeyPressed(key) || IsKeyReleased(key))                                    // +
                gifreplay_key(replay, gifreplay_glfw_key_name(key), IsKeyDown(key), shift); // +
        gifreplay_pointer(replay, GIFREPLAY_MOUSE, mouse.x, mouse.y, is_pressed);           // +

        if (!gifreplay_is_open(replay)) // +
            bricks_play(&game, GetFrameTime(), mouse.x / width, is_pressed || IsKeyDown(KEY_SPACE));

        BeginDrawing();
        Box boxes[MOST_BOXES];
        for (Box *it = boxes, *end = it + bricks_boxes(&game, width, height, boxes); it < end; it++)
            DrawRectangle(it->x, it->y, it->width, it->height, (Color){it->red, it->green, it->blue, 255});

        rlDrawRenderBatchActive(); // + or raylib would not have drawn anything yet
        gifreplay_push_gl(replay, rlGetProcAddress, 0, GetRenderWidth(), GetRenderHeight(), GetTime()); // +

        gifreplay_image top;                                                                 // +
        gifreplay_update(replay, GetFrameTime());                                            // +
        gifreplay_paint(replay, width, height, 1, &top);                                     // +
        Image image = {(void *)top.rgba, top.width, top.height, 1, PIXELFORMAT_UNCOMPRESSED_R8G8B8A8}; // +
        if (top.changed) UnloadTexture(overlay);                                             // +
        if (top.changed) overlay = LoadTextureFromImage(image);                              // +
        if (top.rgba) DrawTexture(overlay, top.x, top.y, WHITE);                             // +
        EndDrawing();
    }
    gifreplay_destroy(replay); // +
    CloseWindow();
    return 0;
}
