/* Plays each GIF with giflib, which gives the images and leaves their stacking to its caller. */

#include <gif_lib.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    GifColorType color;
    GifByteType alpha;
} Pixel;

static void require(int condition, const char *path, const char *fault) {
    if (!condition) {
        fprintf(stderr, "%s: %s\n", path, fault);
        exit(1);
    }
}

static FILE *create_beside(const char *path, const char *extension) {
    char name[4096];
    snprintf(name, sizeof name, "%s.%s", path, extension);
    FILE *file = fopen(name, "wb");
    require(file != NULL, name, "cannot create");
    return file;
}

static void play(const char *path) {
    GifFileType *gif = DGifOpenFileName(path, NULL);
    require(gif && DGifSlurp(gif) == GIF_OK, path, "cannot decode");
    size_t area = (size_t)gif->SWidth * gif->SHeight;
    Pixel *screen = calloc(area, sizeof(Pixel));
    FILE *rgba = create_beside(path, "rgba"), *delays = create_beside(path, "delays");
    for (int number = 0; number < gif->ImageCount; number++) {
        GraphicsControlBlock control;
        require(DGifSavedExtensionToGCB(gif, number, &control) == GIF_OK, path, "no delay");
        GifImageDesc image = gif->SavedImages[number].ImageDesc;
        ColorMapObject *palette = image.ColorMap ? image.ColorMap : gif->SColorMap;
        for (int i = 0; i < image.Width * image.Height; i++) {
            int index = gif->SavedImages[number].RasterBits[i];
            int x = image.Left + i % image.Width, y = image.Top + i / image.Width;
            require(index < palette->ColorCount, path, "an index has no colour");
            require(x < gif->SWidth && y < gif->SHeight, path, "an image is off the screen");
            if (index != control.TransparentColor) {
                screen[y * gif->SWidth + x] = (Pixel){palette->Colors[index], 255};
            }
        }
        fwrite(screen, sizeof(Pixel), area, rgba);
        fprintf(delays, "%d\n", control.DelayTime);
        for (int y = 0; control.DisposalMode == DISPOSE_BACKGROUND && y < image.Height; y++) {
            Pixel *row = &screen[(image.Top + y) * gif->SWidth + image.Left];
            memset(row, 0, image.Width * sizeof(Pixel));
        }
    }
    fclose(rgba);
    fclose(delays);
    free(screen);
    DGifCloseFile(gif, NULL);
}

int main(int count, char **arguments) {
    for (int i = 1; i < count; i++) {
        play(arguments[i]);
    }
}
