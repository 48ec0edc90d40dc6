// Armies: each team raises soldiers, who march on the nearest enemy fort. The last fort wins.
//
// It is ordinary C++, with containers, streams and assertions.

#ifndef ARMIES_H
#define ARMIES_H

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <tickwarden_game.h>

// A command is one byte: the strength of a soldier to raise, which is also its price.
constexpr int32_t STRONGEST = 40;

struct Soldier {
    int32_t x = 0;
    int32_t y = 0;
    int32_t health = 0;
};

struct Army {
    Soldier fort;
    int32_t gold = 0;
    // The frame on which its fort fell, or 0.
    int32_t fell_at = 0;
    std::vector<Soldier> soldiers;
};

struct Seat {
    int32_t team = 0;
    int32_t is_bot = 0;
    int32_t has_forfeited = 0;
};

// All that is hashed and saved.
struct World {
    int32_t frame = 0;
    int32_t random = 0;
    std::vector<Seat> seats;
    // By team.
    std::map<int32_t, Army> armies;
};

class Armies {
  public:
    World world;

    const uint8_t *call(uint32_t call, TwReader input);

  private:
    // The match's asset, if it has one: a square of bytes, stretched over the field, in which those
    // from 128 up are mud. It never changes, so it is in no hash and no snapshot.
    std::vector<uint8_t> ground;
    size_t ground_side = 0;
    std::vector<uint8_t> reply_buffer;

    std::optional<std::string> start(TwReader input);
    bool step(TwReader input);
    int32_t roll(int32_t sides);
    void raise(int32_t team, int32_t strength);
    void fight();
    void march(int32_t team, Soldier &soldier);
    [[nodiscard]] bool is_mud(int32_t x, int32_t y) const;
    [[nodiscard]] std::vector<uint8_t> places() const;
    [[nodiscard]] std::string describe() const;
    const uint8_t *reply(TwReplyStatus status, const std::string &text = "");
};

// A TwGameFn, whose state is an Armies.
const uint8_t *armies_call(void *state, uint32_t call, const uint8_t *input, size_t length);

#endif // ARMIES_H
