// Takes the seat that a ticket opens, and plays it with a bot.

#include <chrono>
#include <cstdio>
#include <thread>

#include <tickwarden.h>

#include "game.h"

namespace {

// The version that this client is published as. `serve --dev` takes any.
constexpr const char *GAME = "{{name}}@1";

// Each poll runs the frames that have come. A real game polls once per display frame.
TwResult play(TwClient *client, const Game &confirmed, const Game &predicted) {
    TwResult result = tw_ready(client);
    for (TwClientState state{}; result == TW_RESULT_OK && state.status != TW_STATUS_FINISHED;) {
        result = tw_poll(client, &state, sizeof state);
        // A client never changes the game. Its input comes back in a frame, and the prediction
        // shows that frame already. The coin is the confirmed one: the bot would otherwise turn to
        // the next coin in the very frame in which it takes this one, and so never take it.
        if (result == TW_RESULT_OK && state.is_predicting) {
            const Runner &own = predicted.runners[state.seat];
            const uint8_t stick[] = {
                static_cast<uint8_t>(1 + toward(own.x, confirmed.field.coin_x)),
                static_cast<uint8_t>(1 + toward(own.y, confirmed.field.coin_y))};
            tw_set_input(client, stick, sizeof stick);
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(8));
    }
    return result;
}

} // namespace

int main(int count, char **arguments) {
    if (count != 2) {
        std::fprintf(stderr, "error: give a ticket, which `tickwarden match create` prints\n");
        return 2;
    }
    Game confirmed;
    Game predicted;
    TwOptions options;
    tw_default_options(&options, sizeof options);
    options.predicted_state = &predicted;
    TwClient *client = nullptr;
    TwResult result =
        tw_connect(arguments[1], GAME, game_call, &confirmed, &options, sizeof options, &client);
    result = result == TW_RESULT_OK ? play(client, confirmed, predicted) : result;
    if (result != TW_RESULT_OK) {
        std::fprintf(stderr, "error: %s\n", tw_last_error());
    }
    tw_free(client);
    return result == TW_RESULT_OK ? 0 : 1;
}
