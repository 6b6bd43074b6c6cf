/* gifreplay: instant replay for games. For C99 and C++11. MIT or Apache-2.0, at your choice.
 *
 * It keeps the last half minute of the game in memory, and saves any part as a GIF or an MP4.
 *
 *     gifreplay *replay;
 *     gifreplay_options options = {.struct_size = sizeof options, .project_name = "Comet Run"};
 *     if (gifreplay_create(&options, &replay)) puts(gifreplay_error());
 *     while (playing) {
 *         gifreplay_key(replay, "F11", is_down, 0);  // as input arrives; F11 opens the overlay
 *         gifreplay_push(replay, &frame, now);       // the game's own picture
 *         gifreplay_update(replay, elapsed);
 *         gifreplay_image overlay;
 *         gifreplay_paint(replay, width, height, 1, &overlay);
 *         if (overlay.rgba) draw(&overlay);          // over the game, as one texture
 *     }
 *     gifreplay_destroy(replay);
 *
 * Errors   A call that fails returns a status other than 0, and gifreplay_error() says why. A null
 *          pointer is such a failure, so a game can play on with a handle that it failed to create.
 *          A call that returns bool gives false instead. Nothing unwinds into the game.
 * Memory   The library copies what it needs before it returns. Give each handle to its own destroy
 *          call, once, in any order. Destroying NULL does nothing.
 * Threads  Any thread may use a handle, but only one at a time. Different handles are independent.
 *          Packing and saving run on the library's own threads, which never call the game.
 * Options  Zero the struct, and set struct_size to its sizeof. A field left 0 or NULL has the
 *          default that is given in brackets. Later releases add fields only at the end.
 * Units    Times are in seconds, sizes in physical pixels, and text and paths in UTF-8.
 */
#ifndef GIFREPLAY_H
#define GIFREPLAY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Errors --------------------------------------------------------------------------------- */

typedef int gifreplay_status;
enum {
    GIFREPLAY_OK = 0,
    GIFREPLAY_INVALID = 1,     /* a null pointer, a short buffer, or a value out of its range */
    GIFREPLAY_EMPTY = 2,       /* there are no frames to save */
    GIFREPLAY_TOO_BIG = 3,     /* the size cap, the budget or the machine's memory is too small */
    GIFREPLAY_FILE = 4,        /* a file cannot be written */
    GIFREPLAY_CANCELLED = 5,   /* the save was cancelled */
    GIFREPLAY_UNSUPPORTED = 6, /* this build of the library, or this OpenGL context, cannot do it */
    GIFREPLAY_INTERNAL = 7     /* a fault in the library or in the graphics driver */
};

/* The cause of this thread's latest failure. It is never NULL, and lasts until the next one. */
const char *gifreplay_error(void);

/* ---- Pictures and options ------------------------------------------------------------------- */

enum { GIFREPLAY_RGBA = 0, GIFREPLAY_BGRA = 1, GIFREPLAY_RGB = 2 }; /* the bytes' order in memory */

/* A picture in 8-bit sRGB. Fields after height may be left 0. */
typedef struct gifreplay_frame {
    const void *pixels;
    size_t bytes; /* how many there are at pixels */
    int width;
    int height;
    int format;      /* [GIFREPLAY_RGBA] */
    int stride;      /* the bytes from one row to the next [no padding] */
    bool bottom_up;  /* the first row is the bottom one, as glReadPixels has it */
    bool keep_alpha; /* make a transparent GIF [alpha is ignored] */
} gifreplay_frame;

enum { GIFREPLAY_BALANCED = 0, GIFREPLAY_FAST = 1, GIFREPLAY_BEST = 2 };

/* How a file is encoded. */
typedef struct gifreplay_save_options {
    size_t struct_size;
    const char *comment; /* stored in the file; it may use {duration}, {fps} and {resolution} */
    const char *site;    /* crop, scale and limit it for "bluesky", "discord", "github",
                          * "itch-cover", "mastodon", "shorts", "steam" or "x" */
    const gifreplay_frame *watermark; /* drawn at the bottom right, with its alpha */
    uint64_t max_bytes; /* a size cap in place of a site's: it lowers quality, rate and size */
    int preset;         /* trades time for size [GIFREPLAY_BALANCED] */
    int quality;        /* from 1 to 100 [80, and pixel art stays exact] */
    int plays;          /* how many times a GIF plays [forever] */
    int threads;        /* [three quarters of the cores] */
} gifreplay_save_options;

typedef struct gifreplay_variable {
    const char *name;
    const char *value;
} gifreplay_variable;

enum {
    GIFREPLAY_PIXEL_ART = 1, /* always shrink by the nearest pixel; art is found without this */
    GIFREPLAY_NOT_LIVE = 2,  /* when packing falls behind, wait rather than drop frames */
    GIFREPLAY_VIDEO = 4,     /* offer MP4 too, with gifreplay-c-video: 30 fps, 1280 wide and 200 MB */
    GIFREPLAY_COMPACT = 8,   /* hold more, by giving up precision that a GIF cannot show */
    GIFREPLAY_REPORTS = 16   /* turn bug reports on */
};

/* What the developer chooses. The player's settings, from the overlay, override fps and budget. */
typedef struct gifreplay_options {
    size_t struct_size;
    const char *project_name;   /* names the folders below [the program's name] */
    const char *folder;         /* for saved files [NAME/replays, in the user's data folder] */
    const char *settings_file;  /* [NAME/gifreplay.toml, in the user's config folder] */
    const char *file_name;      /* ["{project_name}-{timestamp}"] */
    const char *open_key;       /* or "" for none ["F11", and "F9" on macOS] */
    const char *quick_save_key; /* or "" for none ["F10"] */
    const gifreplay_save_options *save;  /* for the saves that go to the folder */
    const gifreplay_variable *variables; /* more {names} for file_name and save's comment */
    size_t variable_count;
    const void *font; /* a TrueType or OpenType file [Noto Sans: Latin, Greek and Cyrillic] */
    size_t font_bytes;
    double seconds;            /* the history to keep, if the budget allows [30] */
    double quick_save_seconds; /* [8] */
    double fps;                /* [20] */
    uint64_t budget_mb;        /* all the memory that recording may use [150] */
    int max_width;             /* wider frames are shrunk to this [pixel art's own, or else about 640] */
    int flags;                 /* any of those above, joined by | */
    const char *report_key;    /* makes a bug report, if they are on; or "" for none ["F6"] */
    const char *game_version;  /* for bug reports */
    const char *log_file;      /* its last 200 KB go into each bug report */
} gifreplay_options;

/* ---- Recording ------------------------------------------------------------------------------ */

typedef struct gifreplay gifreplay;

/* Starts recording. Like every call that makes a handle, it gives NULL if it fails. */
gifreplay_status gifreplay_create(const gifreplay_options *options, gifreplay **out);
/* Finishes the saves that go to the folder, and frees everything. It makes no OpenGL call. */
void gifreplay_destroy(gifreplay *replay);

/* Offers the frame that the game drew at time, by any clock that is not negative. It costs one copy
 * if a capture is due, and otherwise nothing. A failure is also shown to the player. */
gifreplay_status gifreplay_push(gifreplay *replay, const gifreplay_frame *frame, double time);
/* Whether that frame would be captured, so that the game can skip reading the screen. */
bool gifreplay_is_due(const gifreplay *replay, double time);

/* Finds an OpenGL function, as glfwGetProcAddress, SDL_GL_GetProcAddress or rlGetProcAddress do. */
typedef void *(*gifreplay_gl_loader)(const char *name);

/* gifreplay_push for OpenGL 3.2 or ES 3.0: call it every frame, before the swap. Framebuffer 0 is
 * the window. It scales on the GPU, never waits for it, and leaves the GL state as it was. The same
 * context must be current in every call, until gifreplay_release_gl. */
gifreplay_status gifreplay_push_gl(gifreplay *replay, gifreplay_gl_loader loader,
                                   uint32_t framebuffer, int width, int height, double time);
/* Deletes the library's GL objects from the current context, so that another context may follow.
 * A game that is quitting need not call it. */
gifreplay_status gifreplay_release_gl(gifreplay *replay);

/* Names this moment, for the overlay's timeline and for gifreplay_clip_around. */
gifreplay_status gifreplay_mark(gifreplay *replay, const char *name);
/* Leaves a menu out of the recording. The overlay does this by itself. */
gifreplay_status gifreplay_set_paused(gifreplay *replay, bool paused);
/* Forgets all that was recorded. */
gifreplay_status gifreplay_clear(gifreplay *replay);
/* Changes one of the options' variables, for the saves to come. */
gifreplay_status gifreplay_set_variable(gifreplay *replay, const char *name, const char *value);

typedef struct gifreplay_stats {
    double seconds; /* of history */
    uint64_t frames;
    uint64_t dropped_frames;
    uint64_t bytes; /* of the budget */
} gifreplay_stats;

gifreplay_status gifreplay_get_stats(const gifreplay *replay, gifreplay_stats *out);

/* ---- Sound, for videos ---------------------------------------------------------------------- */

/* It is a handle of its own, so that the audio thread can use it while the game uses the others. */
typedef struct gifreplay_sound gifreplay_sound;

/* Takes 8000 to 384000 Hz, and 1 to 8 channels. If the device changes, make another. */
gifreplay_status gifreplay_sound_create(gifreplay *replay, int sample_rate, int channels,
                                        gifreplay_sound **out);
/* Give it the final mix as it is played, silence too. count is of all the interleaved samples, so
 * twice the frames in stereo. Neither call blocks or allocates, unless it fails. */
gifreplay_status gifreplay_sound_push(gifreplay_sound *sound, const float *samples, size_t count);
gifreplay_status gifreplay_sound_push_i16(gifreplay_sound *sound, const int16_t *samples,
                                          size_t count);
void gifreplay_sound_destroy(gifreplay_sound *sound);

/* ---- Each frame ----------------------------------------------------------------------------- */

/* Drives the overlay and the saves to the folder, and never waits. Give it the real time since the
 * last call, which runs on while the game is paused. */
gifreplay_status gifreplay_update(gifreplay *replay, double elapsed);

enum {
    GIFREPLAY_OPENED = 1,
    GIFREPLAY_CLOSED = 2,
    GIFREPLAY_SAVED = 3,       /* text is the file's path */
    GIFREPLAY_SAVE_FAILED = 4, /* text is the cause */
    GIFREPLAY_WARNING = 5,     /* text is worth a line in the log */
    GIFREPLAY_REPORTED = 6     /* text is the folder of a bug report */
};

typedef struct gifreplay_event {
    int kind;         /* ignore one that you do not know */
    const char *text; /* never NULL; it lasts until the next event is taken */
} gifreplay_event;

/* Takes the oldest event that gifreplay_update has found, if any. The newest 256 are kept. */
bool gifreplay_next_event(gifreplay *replay, gifreplay_event *out);

/* ---- Bug reports, which need GIFREPLAY_REPORTS ---------------------------------------------- */

/* Writes one in the background, and tells the player. Calls less than 2 s apart give one. */
gifreplay_status gifreplay_report_bug(gifreplay *replay, const char *reason);
/* Adds a file to the reports to come. It is read when each is made. */
gifreplay_status gifreplay_attach(gifreplay *replay, const char *path);

/* Unlike other handles, any number of threads may use it at once, whatever the rest are doing. */
typedef struct gifreplay_reporter gifreplay_reporter;

gifreplay_status gifreplay_reporter_create(const gifreplay *replay, gifreplay_reporter **out);
/* For a failed assertion or a script's error. Each place, such as a file and a line, is reported
 * once in a run. It is not for a signal handler. */
gifreplay_status gifreplay_reporter_error(const gifreplay_reporter *reporter, const char *place,
                                          const char *reason);
/* For the game's own signal handler or exception filter; the library installs none. It returns when
 * the report is written, or after 10 s. Then let the program end. No report is made after it.
 *
 * THIS IS THE ONLY CALL THAT IS SAFE IN A SIGNAL HANDLER. It does not allocate or lock: it wakes a
 * thread that has waited since gifreplay_create, and sleeps. That thread does allocate, so a crash
 * inside malloc, or a corrupt heap, may leave a part of the report or none. Create the reporter
 * beforehand, and do not destroy it while the handler is installed. NULL does nothing. To survive
 * a stack overflow, the handler needs sigaltstack. */
void gifreplay_reporter_crash(const gifreplay_reporter *reporter, int signal_number);
void gifreplay_reporter_destroy(gifreplay_reporter *reporter);

/* ---- The overlay: input in, and one image out ----------------------------------------------- */

/* What to draw over the game, after its frame has been pushed. */
typedef struct gifreplay_image {
    const uint8_t *rgba; /* NULL if there is nothing; top-down, unpadded and not premultiplied */
    int x;               /* of its top left corner, in the window */
    int y;
    int width;
    int height;
    bool changed; /* if not, the last texture will do */
} gifreplay_image;

/* Paints the overlay or a toast, for a window of up to 16384 pixels a side. scale is the screen's
 * pixels to a point, usually 1. The pixels last until the next call. */
gifreplay_status gifreplay_paint(gifreplay *replay, int width, int height, float scale,
                                 gifreplay_image *out);

/* While it is open, the game should pause and ignore the player's input. */
bool gifreplay_is_open(const gifreplay *replay);
gifreplay_status gifreplay_set_open(gifreplay *replay, bool open);

enum { GIFREPLAY_SHIFT = 1, GIFREPLAY_CONTROL = 2 }; /* CONTROL stands for Alt and Command too */

/* A key goes down or up, whether or not the overlay is open. Besides the options' two keys, it uses
 * Left, Right, Up, Down, Tab, Return, Space, Escape, Home, End, PageUp and PageDown, which is how
 * SDL_GetKeyName spells them. Any other name is ignored. */
gifreplay_status gifreplay_key(gifreplay *replay, const char *name, bool down, int modifiers);
/* That name for a key code of GLFW or raylib, as "F11" for KEY_F11. Letters and digits give "". */
const char *gifreplay_glfw_key_name(int key);

enum { GIFREPLAY_MOUSE = -1 }; /* any other pointer is a finger */

/* Where a pointer is, and whether it, or the left button, is down. It may be polled. */
gifreplay_status gifreplay_pointer(gifreplay *replay, int pointer, float x, float y, bool down);

enum {
    GIFREPLAY_PAD_UP = 0,
    GIFREPLAY_PAD_DOWN = 1,
    GIFREPLAY_PAD_LEFT = 2,
    GIFREPLAY_PAD_RIGHT = 3,
    GIFREPLAY_PAD_SOUTH = 4,
    GIFREPLAY_PAD_EAST = 5,
    GIFREPLAY_PAD_LEFT_SHOULDER = 6,
    GIFREPLAY_PAD_RIGHT_SHOULDER = 7
};

/* A gamepad's button goes down or up. The game chooses one of its own for gifreplay_set_open. */
gifreplay_status gifreplay_pad_button(gifreplay *replay, int button, bool down);
/* Where a stick is, from -1 to 1, with y up. */
gifreplay_status gifreplay_pad_stick(gifreplay *replay, float x, float y);
/* The window has lost the keyboard, so it will not hear what is let go. */
gifreplay_status gifreplay_lose_focus(gifreplay *replay);
/* Translates a label, as in ("Save", "Enregistrer"). The error for an unknown one lists them. */
gifreplay_status gifreplay_set_text(gifreplay *replay, const char *label, const char *text);
/* Changes the look, as in ("accent", "#c2410c"), ("radius", "0") or ("hidden-rows", "speed loop"). */
gifreplay_status gifreplay_set_theme(gifreplay *replay, const char *name, const char *value);
/* Whether a click is the overlay's: while it is open, and for the rest of a double click on Close. */
bool gifreplay_takes_pointer(const gifreplay *replay);

/* ---- Clips: trimming and saving from the game's own code ------------------------------------ */

/* A snapshot. It shares the buffer's frames, which count against the budget until it is gone. */
typedef struct gifreplay_clip gifreplay_clip;

gifreplay_status gifreplay_clip_create(const gifreplay *replay, gifreplay_clip **out);
void gifreplay_clip_destroy(gifreplay_clip *clip);
gifreplay_status gifreplay_clip_duration(const gifreplay_clip *clip, double *out);

/* Each of these shortens the clip, as far as it reaches. start and end count from its start. */
gifreplay_status gifreplay_clip_trim(gifreplay_clip *clip, double start, double end);
gifreplay_status gifreplay_clip_last(gifreplay_clip *clip, double seconds);
gifreplay_status gifreplay_clip_around(gifreplay_clip *clip, const char *marker, double before,
                                       double after);
/* Shows the last frame for this much longer, before the clip starts again. */
gifreplay_status gifreplay_clip_hold(gifreplay_clip *clip, double seconds);

/* Save a GIF to the folder, in the background. The player sees a toast, and the game an event. A
 * quick save is a video if the player last chose that. */
gifreplay_status gifreplay_save(gifreplay *replay, const gifreplay_clip *clip);
gifreplay_status gifreplay_quick_save(gifreplay *replay);

/* A save to a path of the game's own. A file appears whole or not at all, its folders are made, and
 * it never replaces another: boss.gif becomes boss_001.gif. */
typedef struct gifreplay_saving gifreplay_saving;

/* Starts a save and returns at once: a GIF or an MP4, as the path ends in .gif or .mp4. options
 * may be NULL. The clip may be destroyed straight away. */
gifreplay_status gifreplay_saving_create(const gifreplay_clip *clip, const char *path,
                                         const gifreplay_save_options *options,
                                         gifreplay_saving **out);
/* From 0 to 1. It is 1 exactly when the save has ended, well or not. */
gifreplay_status gifreplay_saving_progress(const gifreplay_saving *saving, float *out);
/* Asks it to stop, without waiting. */
gifreplay_status gifreplay_saving_cancel(gifreplay_saving *saving);
/* Waits for the end, and tells how it went. The file's path lasts as long as the handle. */
gifreplay_status gifreplay_saving_wait(gifreplay_saving *saving, const char **path);
/* Waits for the end too, so that no save is lost and no thread is left. */
void gifreplay_saving_destroy(gifreplay_saving *saving);

/* ---- The encoder: a file from frames, with no recorder -------------------------------------- */

typedef struct gifreplay_encoder gifreplay_encoder;

/* The path and the options are as for gifreplay_saving_create. */
gifreplay_status gifreplay_encoder_create(const char *path, const gifreplay_save_options *options,
                                          gifreplay_encoder **out);
/* Adds a frame that shows for that long, and may wait for earlier ones. The first sets the size. */
gifreplay_status gifreplay_encoder_push(gifreplay_encoder *encoder, const gifreplay_frame *frame,
                                        double seconds);
/* Writes the rest, and names the file. Its path lasts as long as the handle. */
gifreplay_status gifreplay_encoder_finish(gifreplay_encoder *encoder, const char **path);
/* A file that was not finished is removed. */
void gifreplay_encoder_destroy(gifreplay_encoder *encoder);

#ifdef __cplusplus
}
#endif
#endif
