// The rules. This file is compiled into each client, and to WebAssembly for the referee.

#include "trails.h"

enum { COUNTDOWN_FRAMES = 30, FRAMES_PER_MOVE = 3, JUMPS = 2, MAX_MOVES = 250 };

static const int STEP_X[] = {1, 0, -1, 0};
static const int STEP_Y[] = {0, 1, 0, -1};

static bool is_free(const World *world, int x, int y) {
    return x >= 0 && x < SIDE && y >= 0 && y < SIDE && !world->walls[y][x];
}

static int room_ahead(const World *world, const Rider *rider, int heading) {
    int room = 0;
    while (is_free(world, rider->x + (room + 1) * STEP_X[heading],
                   rider->y + (room + 1) * STEP_Y[heading])) {
        room++;
    }
    return room;
}

enum Order trails_advise(const World *world, const Rider *rider) {
    int best = rider->heading;
    // It turns early, since a command takes some frames to come back.
    bool must_turn = room_ahead(world, rider, best) < 3;
    for (int heading = EAST; must_turn && heading <= SOUTH; heading++) {
        if (room_ahead(world, rider, heading) > room_ahead(world, rider, best)) {
            best = heading;
        }
    }
    return room_ahead(world, rider, best) > 0 ? (enum Order)best : JUMP;
}

static void obey(Rider *rider, uint8_t order) {
    if (order <= SOUTH && order != (rider->heading + 2) % 4) {
        rider->heading = order;
    } else if (order == JUMP && rider->jumps > 0 && !rider->is_jumping) {
        rider->jumps--;
        rider->is_jumping = true;
    }
}

// Everyone moves at once, so two who enter one cell both crash.
static void move(World *world) {
    int x[MAX_RIDERS];
    int y[MAX_RIDERS];
    for (int seat = 0; seat < world->rider_count; seat++) {
        Rider *rider = &world->riders[seat];
        if (rider->is_bot) {
            obey(rider, (uint8_t)trails_advise(world, rider));
        }
        int cells = rider->is_out ? 0 : 1 + rider->is_jumping;
        x[seat] = rider->x + cells * STEP_X[rider->heading % 4];
        y[seat] = rider->y + cells * STEP_Y[rider->heading % 4];
    }
    for (int seat = 0; seat < world->rider_count; seat++) {
        Rider *rider = &world->riders[seat];
        rider->is_out |= !is_free(world, x[seat], y[seat]);
        for (int other = 0; other < world->rider_count; other++) {
            rider->is_out |= other != seat && x[other] == x[seat] && y[other] == y[seat];
        }
        if (!rider->is_out) {
            rider->x = (uint8_t)x[seat];
            rider->y = (uint8_t)y[seat];
            rider->is_jumping = false;
            rider->moves++;
            world->walls[rider->y][rider->x] = true;
        }
    }
}

// A team is as good as its longest ride. One that has given up is behind all others.
static void write_outcome(const World *world, TwReply *reply) {
    int scores[MAX_RIDERS] = {0};
    for (int seat = 0; seat < world->rider_count; seat++) {
        const Rider *rider = &world->riders[seat];
        int score = rider->has_forfeited ? 0 : 1 + rider->moves;
        scores[rider->team] = score > scores[rider->team] ? score : scores[rider->team];
    }
    uint8_t places[MAX_RIDERS];
    for (int team = 0; team < world->team_count; team++) {
        places[team] = 1;
        for (int other = 0; other < world->team_count; other++) {
            places[team] += scores[other] > scores[team];
        }
    }
    tw_write_outcome(reply, places, world->team_count, "");
}

static bool is_decided(const World *world) {
    unsigned teams = 0;
    for (int seat = 0; seat < world->rider_count; seat++) {
        const Rider *rider = &world->riders[seat];
        if (!rider->is_out && rider->moves < MAX_MOVES) {
            teams |= 1U << rider->team;
        }
    }
    return (teams & (teams - 1)) == 0;
}

static void step(World *world, TwReader *frame, TwReply *reply) {
    bool is_over = false;
    tw_read_u32(frame);
    for (TwEntry entry; tw_read_entry(frame, &entry);) {
        if (entry.kind == TW_ENTRY_COMMAND && entry.body.left == 1) {
            obey(&world->riders[entry.seat], tw_read_u8(&entry.body));
        } else if (entry.kind == TW_ENTRY_FORFEITED) {
            world->riders[entry.seat].is_out = world->riders[entry.seat].has_forfeited = true;
        }
        is_over |= entry.kind == TW_ENTRY_END;
    }
    if (--world->wait == 0) {
        world->wait = FRAMES_PER_MOVE;
        move(world);
    }
    if (is_over || is_decided(world)) {
        write_outcome(world, reply);
    }
}

static bool start(World *world, TwReader *input) {
    TwSetup setup;
    if (!tw_read_setup(input, &setup) || setup.team_count < 2 || setup.seat_count > MAX_RIDERS) {
        return false;
    }
    *world = (World){.rider_count = (uint8_t)setup.seat_count,
                     .team_count = (uint8_t)setup.team_count,
                     .wait = COUNTDOWN_FRAMES};
    for (uint32_t seat = 0; seat < setup.seat_count; seat++) {
        // Each has a column of its own, and a byte of the seed for its row and heading.
        uint8_t lot = (uint8_t)((setup.seed * 0x9e3779b97f4a7c15) >> (8 * seat));
        Rider *rider = &world->riders[seat];
        *rider = (Rider){.team = setup.seats[seat].team,
                         .is_bot = setup.seats[seat].is_bot,
                         .x = (uint8_t)((2 * seat + 1) * SIDE / (2 * setup.seat_count)),
                         .y = SIDE / 4 + lot % (SIDE / 2),
                         .heading = lot < 128 ? NORTH : SOUTH,
                         .jumps = JUMPS};
        world->walls[rider->y][rider->x] = true;
    }
    return true;
}

// A snapshot may come from a client, so whatever is used as an index is checked.
static bool load(World *world, TwReader *snapshot) {
    World loaded;
    for (size_t at = 0; at < sizeof loaded; at++) {
        ((uint8_t *)&loaded)[at] = tw_read_u8(snapshot);
    }
    bool is_sound = !snapshot->is_cut && snapshot->left == 0 && loaded.rider_count <= MAX_RIDERS &&
                    loaded.team_count <= MAX_RIDERS;
    for (int seat = 0; seat < MAX_RIDERS; seat++) {
        is_sound &= loaded.riders[seat].team < MAX_RIDERS && loaded.riders[seat].heading <= SOUTH;
    }
    if (is_sound) {
        *world = loaded;
    }
    return is_sound;
}

static void write_field(TwReply *reply, const char *before, int value) {
    tw_write_text(reply, before);
    tw_write_decimal(reply, value);
}

static void describe(const World *world, TwReply *reply) {
    write_field(reply, "{\"wait\":", world->wait);
    tw_write_text(reply, ",\"riders\":[");
    for (int seat = 0; seat < world->rider_count; seat++) {
        const Rider *rider = &world->riders[seat];
        write_field(reply, seat > 0 ? ",{\"x\":" : "{\"x\":", rider->x);
        write_field(reply, ",\"y\":", rider->y);
        write_field(reply, ",\"heading\":", rider->heading);
        write_field(reply, ",\"jumps\":", rider->jumps);
        write_field(reply, ",\"moves\":", rider->moves);
        write_field(reply, ",\"is_out\":", rider->is_out);
        tw_write_text(reply, "}");
    }
    for (int y = 0; y < SIDE; y++) {
        tw_write_text(reply, y > 0 ? "\",\"" : "],\"walls\":[\"");
        for (int x = 0; x < SIDE; x++) {
            tw_write_text(reply, world->walls[y][x] ? "#" : ".");
        }
    }
    tw_write_text(reply, "\"]}");
}

static const uint8_t *refuse(TwReply *reply, const char *reason) {
    tw_write_text(reply, reason);
    return tw_finish(reply, TW_REPLY_REFUSED);
}

const uint8_t *trails_call(void *state, uint32_t call, const uint8_t *input, size_t length) {
    Trails *game = state;
    TwReader reader = tw_reader(input, length);
    TwReply reply = tw_reply(game->reply, sizeof game->reply);
    switch (call) {
    case TW_CALL_START:
        if (!start(&game->world, &reader)) {
            return refuse(&reply, "Trails is for two to eight riders, in two teams or more");
        }
        break;
    case TW_CALL_STEP:
        step(&game->world, &reader, &reply);
        break;
    case TW_CALL_HASH:
        tw_write_hash(&reply, &game->world, sizeof game->world);
        break;
    case TW_CALL_SAVE:
        tw_write(&reply, &game->world, sizeof game->world);
        break;
    case TW_CALL_LOAD:
        if (!load(&game->world, &reader)) {
            return refuse(&reply, "the snapshot is damaged");
        }
        break;
    case TW_CALL_DESCRIBE:
        describe(&game->world, &reply);
        break;
    default:
        return tw_finish(&reply, TW_REPLY_UNSUPPORTED);
    }
    return tw_finish(&reply, TW_REPLY_DONE);
}

TW_EXPORT_GAME(Trails, trails_call)
