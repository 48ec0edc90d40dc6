#include "game.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <sstream>
#include <string>

namespace {

constexpr int32_t COINS_TO_WIN = 5;
constexpr int32_t SIDE = 20;
constexpr int32_t REACH = 1;

// The distributions of <random> differ between standard libraries.
int32_t roll(Field &field, size_t sides) {
    field.random = field.random * 1664525 + 1013904223;
    return static_cast<int32_t>((field.random >> 16) % sides);
}

void move_coin(Field &field) {
    field.coin_x = roll(field, SIDE);
    field.coin_y = roll(field, SIDE);
}

bool start(Game &game, TwReader input) {
    TwSetup setup;
    if (!tw_read_setup(&input, &setup) || setup.team_count < 2) {
        return false;
    }
    game.field = {static_cast<uint32_t>(setup.seed), 0, 0, static_cast<int32_t>(setup.team_count)};
    game.runners.assign(setup.seat_count, Runner{});
    for (uint32_t seat = 0; seat < setup.seat_count; seat++) {
        Runner &runner = game.runners[seat];
        runner.x = roll(game.field, SIDE);
        runner.y = roll(game.field, SIDE);
        runner.team = setup.seats[seat].team;
        runner.is_bot = setup.seats[seat].is_bot ? 1 : 0;
    }
    move_coin(game.field);
    return true;
}

// By team. One that has given up has -1, or it could win by leaving while it leads.
std::vector<int32_t> scores(const Game &game) {
    std::vector<int32_t> coins(game.field.teams);
    std::vector<int32_t> playing(game.field.teams);
    for (const Runner &runner : game.runners) {
        coins.at(runner.team) += runner.coins;
        playing.at(runner.team) += 1 - runner.has_forfeited;
    }
    std::transform(coins.begin(), coins.end(), playing.begin(), coins.begin(),
                   [](int32_t own, int32_t left) { return left > 0 ? own : -1; });
    return coins;
}

void run(Game &game) {
    std::vector<Runner *> takers;
    for (Runner &runner : game.runners) {
        if (runner.is_bot != 0) {
            runner.stick_x = toward(runner.x, game.field.coin_x);
            runner.stick_y = toward(runner.y, game.field.coin_y);
        }
        runner.x = std::clamp(runner.x + runner.stick_x, 0, SIDE - 1);
        runner.y = std::clamp(runner.y + runner.stick_y, 0, SIDE - 1);
        if (std::abs(runner.x - game.field.coin_x) <= REACH &&
            std::abs(runner.y - game.field.coin_y) <= REACH) {
            takers.push_back(&runner);
        }
    }
    if (!takers.empty()) {
        // Drawn by lot, so that the first seat has no edge.
        takers[roll(game.field, takers.size())]->coins++;
        move_coin(game.field);
    }
}

void step(Game &game, TwReader input, TwReply &reply) {
    tw_read_u32(&input); // The frame's number.
    bool is_over = false;
    for (TwEntry entry; tw_read_entry(&input, &entry);) {
        // A client can send any bytes, and none may do harm.
        if (entry.kind == TW_ENTRY_COMMAND) {
            game.runners.at(entry.seat).stick_x = tw_read_u8(&entry.body) % 3 - 1;
            game.runners.at(entry.seat).stick_y = tw_read_u8(&entry.body) % 3 - 1;
        } else if (entry.kind == TW_ENTRY_FORFEITED) {
            game.runners.at(entry.seat).has_forfeited = 1;
        }
        // Time is up, or one team is left. The game must answer now.
        is_over = is_over || entry.kind == TW_ENTRY_END;
    }
    run(game);
    std::vector<int32_t> all = scores(game);
    if (is_over || *std::max_element(all.begin(), all.end()) >= COINS_TO_WIN) {
        std::vector<uint8_t> places(all.size());
        std::transform(all.begin(), all.end(), places.begin(), [&](int32_t own) {
            return 1 + std::count_if(all.begin(), all.end(), [&](int32_t it) { return it > own; });
        });
        tw_write_outcome(&reply, places.data(), places.size(), "");
    }
}

std::vector<uint8_t> save(const Game &game) {
    std::vector<uint8_t> bytes(sizeof(Field) + game.runners.size() * sizeof(Runner));
    std::memcpy(bytes.data(), &game.field, sizeof(Field));
    std::memcpy(bytes.data() + sizeof(Field), game.runners.data(), bytes.size() - sizeof(Field));
    return bytes;
}

// All that a seat of a streamed match is sent. The random state would tell where each coin will be.
std::vector<uint8_t> view(const Game &game) {
    Game seen{game.field, game.runners, {}};
    seen.field.random = 0;
    return save(seen);
}

bool load(Game &game, TwReader input) {
    if (input.left <= sizeof(Field) || (input.left - sizeof(Field)) % sizeof(Runner) != 0) {
        return false;
    }
    game.runners.resize((input.left - sizeof(Field)) / sizeof(Runner));
    std::memcpy(&game.field, input.at, sizeof(Field));
    std::memcpy(game.runners.data(), input.at + sizeof(Field), input.left - sizeof(Field));
    return true;
}

std::string describe(const Game &game) {
    std::ostringstream json;
    json << R"({"coin":[)" << game.field.coin_x << ',' << game.field.coin_y << R"(],"runners":[)";
    for (const Runner &it : game.runners) {
        json << (&it > game.runners.data() ? "," : "") << R"({"at":[)" << it.x << ',' << it.y
             << R"(],"coins":)" << it.coins << '}';
    }
    return json.str() + "]}";
}

const uint8_t *done_if(bool is_done, TwReply &reply, const char *refusal) {
    tw_write_text(&reply, is_done ? "" : refusal);
    return tw_finish(&reply, is_done ? TW_REPLY_DONE : TW_REPLY_REFUSED);
}

} // namespace

const uint8_t *game_call(void *state, uint32_t call, const uint8_t *input, size_t length) {
    Game &game = *static_cast<Game *>(state);
    TwReader reader = tw_reader(input, length);
    TwReply reply = tw_reply(game.reply.data(), game.reply.size());
    switch (call) {
    case TW_CALL_START:
        return done_if(start(game, reader), reply, "a race needs two teams or more");
    case TW_CALL_LOAD:
        return done_if(load(game, reader), reply, "the snapshot is damaged");
    case TW_CALL_STEP:
        step(game, reader, reply);
        break;
    case TW_CALL_HASH:
    case TW_CALL_SAVE:
    case TW_CALL_VIEW: {
        std::vector<uint8_t> bytes = call == TW_CALL_VIEW ? view(game) : save(game);
        (call == TW_CALL_HASH ? tw_write_hash : tw_write)(&reply, bytes.data(), bytes.size());
        break;
    }
    case TW_CALL_DESCRIBE:
        tw_write_text(&reply, describe(game).c_str());
        break;
    default:
        return tw_finish(&reply, TW_REPLY_UNSUPPORTED);
    }
    return tw_finish(&reply, TW_REPLY_DONE);
}

TW_EXPORT_GAME(Game, game_call)
