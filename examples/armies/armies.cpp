#include "armies.h"

#include <algorithm>
#include <array>
#include <cassert>
#include <cstdlib>
#include <sstream>
#include <tuple>
#include <utility>

namespace {

constexpr int32_t SIDE = 1000;
constexpr int32_t STRIDE = 16;
constexpr int32_t REACH = 40;
constexpr int32_t FORT_HEALTH = 400;
constexpr int32_t MOST_GOLD = 200;
constexpr size_t MOST_SOLDIERS = 30;
// Of the grid in which a description shows the mud.
constexpr int32_t SHOWN_SIDE = 40;
// No value in a true snapshot is further from 0 than this, but for the generator's.
constexpr int32_t LARGEST = 1 << 24;
constexpr std::array<Soldier, 8> FORTS = {{{100, 500},
                                           {900, 500},
                                           {500, 100},
                                           {500, 900},
                                           {200, 200},
                                           {800, 800},
                                           {200, 800},
                                           {800, 200}}};

int32_t distance(const Soldier &one, const Soldier &other) {
    return std::max(std::abs(one.x - other.x), std::abs(one.y - other.y));
}

// Hands `visit` each number of the state in a fixed order, so that saving and loading cannot
// differ. A list's length comes first, and is never a size_t, whose width depends on the target.
template <typename Visit> void visit_all(World &world, Visit visit) {
    auto length = [&](size_t size, size_t most) {
        auto count = static_cast<int32_t>(size);
        visit(count, 0, static_cast<int32_t>(most));
        return count;
    };
    auto soldier = [&](Soldier &it) {
        visit(it.x, 0, SIDE);
        visit(it.y, 0, SIDE);
        visit(it.health, -LARGEST, LARGEST);
    };
    visit(world.frame, 0, LARGEST);
    visit(world.random, INT32_MIN, INT32_MAX);
    int32_t teams = length(world.armies.size(), FORTS.size());
    for (int32_t team = 0; team < teams; team++) {
        Army &army = world.armies[team];
        soldier(army.fort);
        visit(army.gold, 0, LARGEST);
        visit(army.fell_at, 0, LARGEST);
        army.soldiers.resize(length(army.soldiers.size(), MOST_SOLDIERS));
        std::for_each(army.soldiers.begin(), army.soldiers.end(), soldier);
    }
    world.seats.resize(length(world.seats.size(), TW_MAX_SEATS));
    for (Seat &seat : world.seats) {
        visit(seat.team, 0, teams - 1);
        visit(seat.is_bot, 0, 1);
        visit(seat.has_forfeited, 0, 1);
    }
}

std::string save(World &world) {
    std::string bytes;
    visit_all(world, [&](int32_t value, int32_t, int32_t) {
        for (int shift = 0; shift < 32; shift += 8) {
            bytes.push_back(static_cast<char>(value >> shift));
        }
    });
    return bytes;
}

std::optional<World> load(TwReader input) {
    World world;
    bool is_possible = true;
    visit_all(world, [&](int32_t &value, int32_t least, int32_t most) {
        value = static_cast<int32_t>(tw_read_u32(&input));
        is_possible = is_possible && least <= value && value <= most;
        value = is_possible ? value : 0;
    });
    bool is_whole = is_possible && !input.is_cut && input.left == 0;
    return is_whole ? std::optional(world) : std::nullopt;
}

} // namespace

// Gives the reason for a refusal.
std::optional<std::string> Armies::start(TwReader input) {
    TwSetup setup;
    if (!tw_read_setup(&input, &setup) || setup.team_count < 2 || setup.team_count > FORTS.size()) {
        return "Armies is for two to eight teams";
    }
    TwReader map = setup.asset_count > 0 ? setup.assets[0] : TwReader{};
    ground.assign(map.at, map.at + map.left);
    for (ground_side = 0; (ground_side + 1) * (ground_side + 1) <= ground.size();) {
        ground_side++;
    }
    world = World{};
    world.random = static_cast<int32_t>(setup.seed);
    for (uint32_t seat = 0; seat < setup.seat_count; seat++) {
        uint8_t team = setup.seats[seat].team;
        world.seats.push_back({team, setup.seats[seat].is_bot ? 1 : 0});
        world.armies[team].fort = {FORTS[team].x, FORTS[team].y, FORT_HEALTH};
    }
    return std::nullopt;
}

// The generator of <random> would do, but its distributions differ between standard libraries.
int32_t Armies::roll(int32_t sides) {
    uint32_t next = static_cast<uint32_t>(world.random) * 1664525 + 1013904223;
    world.random = static_cast<int32_t>(next);
    return static_cast<int32_t>(next >> 16) % sides;
}

bool Armies::is_mud(int32_t x, int32_t y) const {
    auto cell = [&](int32_t at) { return static_cast<size_t>(at) * ground_side / (SIDE + 1); };
    return ground_side > 0 && ground[cell(y) * ground_side + cell(x)] >= 128;
}

void Armies::raise(int32_t team, int32_t strength) {
    Army &army = world.armies.at(team);
    bool can_pay = strength > 0 && strength <= std::min(STRONGEST, army.gold);
    if (can_pay && army.fell_at == 0 && army.soldiers.size() < MOST_SOLDIERS) {
        army.gold -= strength;
        int32_t x = army.fort.x + roll(161) - 80;
        int32_t y = army.fort.y + roll(161) - 80;
        army.soldiers.push_back({std::clamp(x, 0, SIDE), std::clamp(y, 0, SIDE), strength});
    }
}

void Armies::march(int32_t team, Soldier &soldier) {
    Soldier *goal = nullptr;
    for (auto &[other, army] : world.armies) {
        bool is_nearer = goal == nullptr || distance(soldier, army.fort) < distance(soldier, *goal);
        goal = other != team && army.fell_at == 0 && is_nearer ? &army.fort : goal;
    }
    if (goal != nullptr && distance(soldier, *goal) <= REACH) {
        goal->health -= std::exchange(soldier.health, 0);
    } else if (goal != nullptr) {
        int32_t stride = is_mud(soldier.x, soldier.y) ? STRIDE / 2 : STRIDE;
        soldier.x += std::clamp(goal->x - soldier.x, -stride, stride);
        // They keep their spread until they are level with the fort.
        stride = std::abs(goal->x - soldier.x) <= REACH ? stride : 1;
        soldier.y += std::clamp(goal->y - soldier.y, -stride, stride);
    }
}

// Each soldier is hurt by every enemy within reach. Nobody moves or falls until all have struck.
void Armies::fight() {
    for (auto &[team, army] : world.armies) {
        for (Soldier &soldier : army.soldiers) {
            auto is_near = [&](const Soldier &enemy) { return distance(soldier, enemy) <= REACH; };
            for (const auto &[other, enemies] : world.armies) {
                auto near =
                    std::count_if(enemies.soldiers.begin(), enemies.soldiers.end(), is_near);
                soldier.health -= other == team ? 0 : static_cast<int32_t>(near);
            }
        }
    }
    for (auto &[team, army] : world.armies) {
        auto &soldiers = army.soldiers;
        auto is_dead = [](const Soldier &soldier) { return soldier.health <= 0; };
        soldiers.erase(std::remove_if(soldiers.begin(), soldiers.end(), is_dead), soldiers.end());
    }
}

// Says whether the match ends on this frame.
bool Armies::step(TwReader input) {
    world.frame = static_cast<int32_t>(tw_read_u32(&input));
    bool is_over = false;
    for (TwEntry entry; tw_read_entry(&input, &entry);) {
        // The server gives no other seat. Whatever a client can send must be handled, not asserted.
        assert(entry.kind >= TW_ENTRY_END || entry.seat < world.seats.size());
        if (entry.kind == TW_ENTRY_COMMAND) {
            raise(world.seats[entry.seat].team, tw_read_u8(&entry.body));
        } else if (entry.kind == TW_ENTRY_FORFEITED) {
            world.seats[entry.seat].has_forfeited = 1;
        }
        is_over = is_over || entry.kind == TW_ENTRY_END;
    }
    for (const Seat &seat : world.seats) {
        if (seat.is_bot != 0 && roll(8) == 0) {
            raise(seat.team, 1 + roll(STRONGEST));
        }
    }
    for (auto &[team, army] : world.armies) {
        for (Soldier &soldier : army.soldiers) {
            march(team, soldier);
        }
    }
    fight();
    int standing = 0;
    for (auto &[team, army] : world.armies) {
        // Forts crumble by themselves too, so that every match ends.
        army.fort.health -= army.fell_at == 0 ? 1 : 0;
        army.fell_at = army.fell_at == 0 && army.fort.health <= 0 ? world.frame : army.fell_at;
        army.gold = std::min(army.gold + 2, MOST_GOLD);
        standing += army.fell_at == 0 ? 1 : 0;
    }
    return is_over || standing < 2;
}

// A team that has given up comes last, however well it stood.
std::vector<uint8_t> Armies::places() const {
    std::vector<std::tuple<bool, int32_t, int32_t>> ranks;
    for (const auto &[number, army] : world.armies) {
        auto plays = [team = number](const Seat &it) {
            return it.team == team && it.has_forfeited == 0;
        };
        bool is_playing = std::any_of(world.seats.begin(), world.seats.end(), plays);
        ranks.emplace_back(is_playing, army.fell_at == 0 ? INT32_MAX : army.fell_at,
                           army.fort.health);
    }
    std::vector<uint8_t> places(ranks.size());
    std::transform(ranks.begin(), ranks.end(), places.begin(), [&](const auto &own) {
        return 1 +
               std::count_if(ranks.begin(), ranks.end(), [&](const auto &it) { return it > own; });
    });
    return places;
}

std::string Armies::describe() const {
    std::ostringstream json;
    auto write = [&](const Soldier &it) {
        json << "{\"x\":" << it.x << ",\"y\":" << it.y << ",\"health\":" << it.health << "}";
    };
    json << "{\"random\":" << world.random << ",\"armies\":[";
    for (const auto &[team, army] : world.armies) {
        json << (team > 0 ? "," : "") << "{\"gold\":" << army.gold << ",\"fort\":";
        write(army.fort);
        json << ",\"soldiers\":[";
        for (const Soldier &soldier : army.soldiers) {
            json << (&soldier > army.soldiers.data() ? "," : "");
            write(soldier);
        }
        json << "]}";
    }
    json << "],\"mud\":\"";
    for (int32_t cell = 0; ground_side > 0 && cell < SHOWN_SIDE * SHOWN_SIDE; cell++) {
        int32_t size = SIDE / SHOWN_SIDE;
        json << (is_mud(cell % SHOWN_SIDE * size, cell / SHOWN_SIDE * size) ? '#' : '.');
    }
    json << "\"}";
    return json.str();
}

const uint8_t *Armies::reply(TwReplyStatus status, const std::string &text) {
    reply_buffer.resize(text.size() + 64);
    TwReply reply = tw_reply(reply_buffer.data(), reply_buffer.size());
    tw_write(&reply, text.data(), text.size());
    return tw_finish(&reply, status);
}

const uint8_t *Armies::call(uint32_t call, TwReader input) {
    reply_buffer.resize(128);
    TwReply small = tw_reply(reply_buffer.data(), reply_buffer.size());
    switch (call) {
    case TW_CALL_START: {
        std::optional<std::string> refusal = start(input);
        return refusal ? reply(TW_REPLY_REFUSED, *refusal) : reply(TW_REPLY_DONE);
    }
    case TW_CALL_STEP:
        if (step(input)) {
            tw_write_outcome(&small, places().data(), world.armies.size(), "");
        }
        return tw_finish(&small, TW_REPLY_DONE);
    case TW_CALL_HASH: {
        std::string bytes = save(world);
        tw_write_hash(&small, bytes.data(), bytes.size());
        return tw_finish(&small, TW_REPLY_DONE);
    }
    case TW_CALL_SAVE:
        return reply(TW_REPLY_DONE, save(world));
    case TW_CALL_LOAD: {
        std::optional<World> loaded = load(input);
        world = loaded.value_or(world);
        return loaded ? reply(TW_REPLY_DONE) : reply(TW_REPLY_REFUSED, "the snapshot is damaged");
    }
    case TW_CALL_DESCRIBE:
        return reply(TW_REPLY_DONE, describe());
    default:
        return reply(TW_REPLY_UNSUPPORTED);
    }
}

const uint8_t *armies_call(void *state, uint32_t call, const uint8_t *input, size_t length) {
    return static_cast<Armies *>(state)->call(call, tw_reader(input, length));
}

TW_EXPORT_GAME(Armies, armies_call)
