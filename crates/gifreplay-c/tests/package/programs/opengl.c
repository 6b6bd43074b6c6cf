/* Records through a loader function, from two contexts in turn. The Rust side decodes the file. */
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>

#include "check.h"
#include "art.h"

static int count_framebuffers(void) {
    int count = 0;
    for (GLuint name = 1; name < 256; name++) count += glIsFramebuffer(name);
    return count;
}

static void *load(const char *name) {
    union { void (*function)(void); void *address; } found = {eglGetProcAddress(name)};
    return found.address;
}

/* With no cards between `first` and `end`, it records pixel art. */
static void record(EGLDisplay display, gifreplay *replay, int first, int end) {
    EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 2, EGL_NONE};
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version);
    CHECK(eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context));
    GLuint framebuffer, texture;
    glGenFramebuffers(1, &framebuffer);
    glGenTextures(1, &texture);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glBindTexture(GL_TEXTURE_2D, texture);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
    FAILS(GIFREPLAY_INVALID, "incomplete", gifreplay_push_gl(replay, load, framebuffer, WIDTH, HEIGHT, 99));

    for (int number = first; number < end; number++) {
        gifreplay_frame frame = card(number, GIFREPLAY_RGBA, 0, true);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, WIDTH, HEIGHT, 0, GL_RGBA, GL_UNSIGNED_BYTE, frame.pixels);
        free((void *)frame.pixels);
        /* The later calls bring in the capture that the first one starts. */
        for (int call = 0; call < 3; call++) {
            OK(gifreplay_push_gl(replay, load, framebuffer, WIDTH, HEIGHT, number * 0.05));
            glFinish();
        }
    }
    if (first == end) {
        draw_art(true);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, ART_WINDOW_WIDTH, ART_WINDOW_HEIGHT, 0, GL_RGBA, GL_UNSIGNED_BYTE, art_window);
        for (int call = 0; call < 30; call++) {
            OK(gifreplay_push_gl(replay, load, framebuffer, ART_WINDOW_WIDTH, ART_WINDOW_HEIGHT, call / 60.0));
            glFinish();
        }
    }
    GLint bound;
    glGetIntegerv(GL_READ_FRAMEBUFFER_BINDING, &bound);
    CHECK((GLuint)bound == framebuffer && count_framebuffers() > 1);
    OK(gifreplay_release_gl(replay));
    CHECK(count_framebuffers() == 1 && glGetError() == GL_NO_ERROR);
    CHECK(eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT));
    CHECK(eglDestroyContext(display, context));
}

int main(void) {
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
    CHECK(eglInitialize(display, NULL, NULL) && eglBindAPI(EGL_OPENGL_API));
    gifreplay *replay;
    gifreplay_options options = test_options();
    OK(gifreplay_create(&options, &replay));
    FAILS(GIFREPLAY_INVALID, "none is current", gifreplay_push_gl(replay, load, 0, WIDTH, HEIGHT, 0));
    record(display, replay, 0, 10);
    record(display, replay, 10, 20);

    gifreplay_clip *clip;
    OK(gifreplay_clip_create(replay, &clip));
    save_as(clip, "opengl.gif", NULL);

    OK(gifreplay_clear(replay));
    record(display, replay, 0, 0);
    OK(gifreplay_clip_create(replay, &clip));
    save_as(clip, "art.gif", NULL);
    gifreplay_destroy(replay);
    return 0;
}
