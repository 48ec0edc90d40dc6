// Trails: riders leave walls behind them, and the last team riding wins.

#ifndef TRAILS_H
#define TRAILS_H

#include <tickwarden_game.h>

enum { SIDE = 24, MAX_RIDERS = 8 };

// A command is one of these bytes.
enum Order { EAST, NORTH, WEST, SOUTH, JUMP };

typedef struct Rider {
    uint8_t team, is_bot, x, y, heading;
    // A jump takes it over the next cell.
    uint8_t jumps, is_jumping;
    // How many moves it has survived.
    uint8_t moves, is_out, has_forfeited;
} Rider;

// Only bytes, so that it has no padding and no byte order, and can be hashed and saved as it is.
typedef struct World {
    uint8_t rider_count, team_count;
    // Frames until the next move.
    uint8_t wait;
    Rider riders[MAX_RIDERS];
    uint8_t walls[SIDE][SIDE];
} World;

typedef struct Trails {
    World world;
    uint8_t reply[4096];
} Trails;

// The game, on a Trails.
const uint8_t *trails_call(void *state, uint32_t call, const uint8_t *input, size_t length);

// What a careful rider would do next. The game's bots and the example client both ask this.
enum Order trails_advise(const World *world, const Rider *rider);

#endif
