// The rules: runners race for a coin, and the first team to take five wins.

#ifndef GAME_H
#define GAME_H

#include <cstdint>
#include <vector>

#include <tickwarden_game.h>

// The state is made only of 32-bit numbers, so its bytes are the same on every target.
struct Runner {
    int32_t x, y;
    // What the player holds along each axis: -1, 0 or 1. It stays until the seat's next command.
    int32_t stick_x, stick_y;
    int32_t team, is_bot, has_forfeited, coins;
};

struct Field {
    uint32_t random;
    int32_t coin_x, coin_y, teams;
};

struct Game {
    Field field{};
    // By seat.
    std::vector<Runner> runners;
    // No part of the state.
    std::vector<uint8_t> reply = std::vector<uint8_t>(1 << 16);
};

// The way to tilt a stick, to get from one place to another.
inline int32_t toward(int32_t from, int32_t to) { return from < to ? 1 : from > to ? -1 : 0; }

// A TwGameFn, whose state is a Game.
const uint8_t *game_call(void *state, uint32_t call, const uint8_t *input, size_t length);

#endif // GAME_H
