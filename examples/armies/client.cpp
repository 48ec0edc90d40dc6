// Plays one seat of Armies with a bot.
//
//     client TICKET [--cheat FRAME]

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <string_view>
#include <thread>

#include <tickwarden.h>

#include "armies.h"

namespace {

struct Copy {
    Armies game;
    // After this frame it gives the first team more gold, once. The referee will name the field.
    int32_t cheat_at = 0;
};

const uint8_t *call_copy(void *state, uint32_t call, const uint8_t *input, size_t length) {
    Copy &copy = *static_cast<Copy *>(state);
    const uint8_t *reply = armies_call(&copy.game, call, input, length);
    if (call == TW_CALL_STEP && copy.game.world.frame == copy.cheat_at) {
        copy.game.world.armies[0].gold++;
        copy.cheat_at = 0;
    }
    return reply;
}

TwResult play(TwClient *client, const Copy &predicted) {
    TwClientState state{};
    uint32_t raised_on = 0;
    while (state.status != TW_STATUS_FINISHED) {
        if (TwResult result = tw_poll(client, &state, sizeof state); result != TW_RESULT_OK) {
            return result;
        }
        // The prediction has already paid for the soldiers that are on their way.
        const World &world = predicted.game.world;
        auto strength = static_cast<uint8_t>(8 + 6 * (state.seat % 4));
        if (state.is_predicting && state.predicted_frame > raised_on &&
            world.armies.at(world.seats[state.seat].team).gold >= strength) {
            tw_send(client, &strength, sizeof strength, 0, nullptr);
            raised_on = state.predicted_frame;
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(4));
    }
    if (TwEnding ending; tw_ending(client, &ending, sizeof ending) == TW_RESULT_OK) {
        std::printf("match %s ended on frame %u with hash ", state.match_id, ending.frame);
        for (uint8_t byte : ending.hash) {
            std::printf("%02x", byte);
        }
    }
    std::printf("\nrepairs: %u\n", state.repairs);
    return TW_RESULT_OK;
}

} // namespace

int main(int count, char **arguments) {
    bool is_cheating = count == 4 && std::string_view(arguments[2]) == "--cheat";
    if (count != 2 && !is_cheating) {
        std::fprintf(stderr, "usage: %s TICKET [--cheat FRAME]\n", arguments[0]);
        return 2;
    }
    Copy confirmed;
    Copy predicted;
    confirmed.cheat_at = is_cheating ? std::atoi(arguments[3]) : 0;
    TwOptions options;
    tw_default_options(&options, sizeof options);
    options.predicted_state = &predicted;

    TwClient *client = nullptr;
    TwResult result = tw_connect(arguments[1], "armies@1", call_copy, &confirmed, &options,
                                 sizeof options, &client);
    result = result == TW_RESULT_OK ? tw_ready(client) : result;
    result = result == TW_RESULT_OK ? play(client, predicted) : result;
    if (result != TW_RESULT_OK) {
        std::fprintf(stderr, "error: %s\n", tw_last_error());
    }
    tw_free(client);
    return result == TW_RESULT_OK ? 0 : 1;
}
