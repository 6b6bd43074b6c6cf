// The header in C++, and its rules for threads.
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "check.h"

using Replay = std::unique_ptr<gifreplay, decltype(&gifreplay_destroy)>;

static Replay start() {
    gifreplay *replay;
    gifreplay_options options = test_options();
    OK(gifreplay_create(&options, &replay));
    return Replay(replay, gifreplay_destroy);
}

int main() {
    FAILS(GIFREPLAY_INVALID, "invalid clip", gifreplay_clip_last(nullptr, 1));
    const char *own_error = gifreplay_error();

    // Each handle is made on this thread, and used and destroyed on another, beside the rest.
    std::vector<std::thread> threads;
    for (int index = 0; index < 3; index++) {
        threads.emplace_back([index](Replay replay) {
            CHECK(*gifreplay_error() == '\0');
            FAILS(GIFREPLAY_INVALID, "invalid name", gifreplay_mark(replay.get(), nullptr));
            play(replay.get(), 10 * index, 10 * index + 10);
            gifreplay_clip *clip;
            OK(gifreplay_clip_create(replay.get(), &clip));
            // The clip is saved on a third thread while its recorder goes on.
            std::thread saver([=] { save_as(clip, (std::to_string(index) + ".gif").c_str(), nullptr); });
            play(replay.get(), 40, 50);
            saver.join();
        }, start());
    }
    for (std::thread &thread : threads) thread.join();
    CHECK(own_error == gifreplay_error() && strstr(own_error, "invalid clip"));
}
