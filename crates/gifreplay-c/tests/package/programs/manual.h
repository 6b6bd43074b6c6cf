/* What the manual's examples take from the game around them. */
#include "check.h"

static gifreplay *replay;
static gifreplay_frame frame;
static uint32_t pixels[320 * 180];
static double seconds, now = 1;

static void start(void) {
    gifreplay_options options = test_options();
    OK(gifreplay_create(&options, &replay));
    frame = card(0, GIFREPLAY_RGBA, 0, false);
    play(replay, 0, 10);
}

/* raylib, with no input and no OpenGL. */
enum { KEY_NULL, KEY_SPACE, KEY_LEFT_SHIFT, KEY_RIGHT_SHIFT, KEY_KP_ENTER, MOUSE_BUTTON_LEFT };
enum { LOG_WARNING, LOG_ERROR, PIXELFORMAT_UNCOMPRESSED_R8G8B8A8, WHITE };
typedef struct { void *data; int width, height, mipmaps, format; } Image, Texture2D;
static int nothing(int first, ...) { return first * 0; }
static int side(void) { return 64; }
static void *rlGetProcAddress(const char *name) { return (void)name, NULL; }
#define IGNORE(...) nothing(0, __VA_ARGS__)
#define SetExitKey IGNORE
#define SetTraceLogLevel IGNORE
#define IsKeyDown IGNORE
#define IsKeyPressed IGNORE
#define IsKeyReleased IGNORE
#define IsMouseButtonDown IGNORE
#define UnloadTexture IGNORE
#define DrawTexture IGNORE
#define AttachAudioMixedProcessor IGNORE
#define DetachAudioMixedProcessor IGNORE
#define TraceLog(level, ...) printf(__VA_ARGS__)
#define LoadTextureFromImage(image) (image)
#define rlDrawRenderBatchActive side
#define GetMouseX side
#define GetMouseY side
#define GetRenderWidth side
#define GetRenderHeight side
#define GetScreenWidth side
#define GetScreenHeight side
#define GetTime side
#define GetFrameTime side
