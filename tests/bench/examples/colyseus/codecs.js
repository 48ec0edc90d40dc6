// Reads Skirmish's views from stdin, and prints what each codec sends for them. ../codecs.rs has the
// other end. Colyseus gets the narrowest types that hold a view, and ids that last for its projectiles.
import { Buffer } from "node:buffer";
import { stdin, stdout } from "node:process";
import { createInterface } from "node:readline";
import { zstdCompressSync } from "node:zlib";

import { Encoder, schema, t } from "@colyseus/schema";

const FRAME_RATE = 15;
/** The view's own rounding. */
const STEPS_PER_METRE = 32;

const place = { x: t.int16(), y: t.int16() };
const goal = { toX: t.int16(), toY: t.int16() };
const Unit = schema({
  ...place,
  ...goal,
  ...{ kind: t.uint8(), team: t.uint8(), owner: t.uint8(), order: t.uint8(), buff: t.uint8() },
  ...{ health: t.number(), target: t.uint16(), readyAt: t.uint32(), stunnedUntil: t.uint32() },
});
const Projectile = schema({
  ...place,
  ...goal,
  kind: t.uint8(),
  team: t.uint8(),
  target: t.uint16(),
});
const Player = schema({
  ...{
    level: t.uint8(),
    body: t.uint16(),
    queued: t.uint8(),
    experience: t.uint16(),
    mana: t.uint16(),
  },
  ...{
    gold: t.number(),
    earned: t.number(),
    damage: t.number(),
    kills: t.uint8(),
    deaths: t.uint8(),
  },
});
const State = schema({
  now: t.uint32(),
  units: t.map(Unit),
  projectiles: t.map(Projectile),
  players: t.map(Player),
  sight: t.array("uint32"),
  open: t.array("uint32"),
});

/** @type {Map<string, number>} */
const names = new Map();
/** @param {string} name */
const numberOf = (name) => names.get(name) ?? names.set(name, names.size).size - 1;
/** @param {unknown} value */
const variantOf = (value) => (typeof value === "string" ? [value] : Object.entries(value)[0]);
/** @param {string | undefined} metres */
const steps = (metres) => Math.round(Number(metres ?? 0) * STEPS_PER_METRE);
/** @param {{ index?: number } | null | undefined} id */
const slotOf = (id) => (id?.index ?? -1) + 1;

/**
 * Makes `map` hold `wanted`. Colyseus sends only the fields whose values have changed.
 * @param {Map<string, object>} map
 * @param {new () => object} Type
 * @param {Map<string, object>} wanted
 */
function update(map, Type, wanted) {
  for (const key of [...map.keys()]) if (!wanted.has(key)) map.delete(key);
  for (const [key, fields] of wanted) {
    if (map.has(key)) Object.assign(map.get(key), fields);
    else map.set(key, Object.assign(new Type(), fields));
  }
}

function unitsOf({ units }) {
  const living = units.kind.flatMap(({ value: kind }, slot) => {
    if (!kind) return [];
    const [[order, detail], at] = [variantOf(units.order[slot]), units.position[slot]];
    const fields = {
      ...{ x: steps(at.x), y: steps(at.y), toX: steps(detail?.to?.x), toY: steps(detail?.to?.y) },
      ...{ kind: numberOf(kind), team: units.team[slot], owner: (units.owner[slot] ?? -1) + 1 },
      ...{ order: numberOf(order), buff: units.buff[slot] ? 1 : 0, health: units.health[slot] },
      target: slotOf(units.target[slot]),
      ...{ readyAt: units.ready_at[slot], stunnedUntil: units.stunned_until[slot] },
    };
    return [[String(slot), fields]];
  });
  return new Map(living);
}

function projectilesOf({ projectiles }) {
  const flying = new Map();
  for (const { team, position, flight } of projectiles) {
    const [, { shooter, ability, target, to }] = variantOf(flight);
    const kind = numberOf(shooter ?? ability);
    let key = (slotOf(target) * 32 + kind).toString(36);
    while (flying.has(key)) key += "+";
    const places = {
      x: steps(position.x),
      y: steps(position.y),
      toX: steps(to?.x),
      toY: steps(to?.y),
    };
    flying.set(key, { ...places, kind, team, target: slotOf(target) });
  }
  return flying;
}

function playersOf({ players }) {
  const entries = players.map(({ level, body, barracks, experience, mana, gold, tally }, seat) => {
    const queued = barracks.flatMap(({ queue }) => queue).length;
    const { gold: earned, ...counts } = tally;
    return [
      String(seat),
      { level, body: slotOf(body), queued, experience, mana, gold, earned, ...counts },
    ];
  });
  return new Map(entries);
}

Encoder.BUFFER_SIZE = 1 << 20;
const state = new State();
const encoder = new Encoder(state);
const sent = { Tickwarden: 0, "@colyseus/schema": 0, "zstd 3, last view as dictionary": 0 };
let [frames, dictionary] = [0, undefined];
for await (const line of createInterface({ input: stdin })) {
  const { view, coded, game } = JSON.parse(line);
  state.now = game.clock.now;
  update(state.units, Unit, unitsOf(game));
  update(state.projectiles, Projectile, projectilesOf(game));
  update(state.players, Player, playersOf(game));
  for (const [own, words] of [
    [state.sight, game.sight[0].words],
    [state.open, game.map.open.words],
  ]) {
    for (const [at, word] of words.entries()) if (own[at] !== word) own[at] = word;
  }
  const [patch, bytes] = [encoder.encode().length, Buffer.from(view, "hex")];
  encoder.discardChanges();
  if (dictionary) {
    const packed = zstdCompressSync(bytes, { dictionary }).length;
    if (frames === 0 && packed >= zstdCompressSync(bytes).length) {
      throw new Error("this Node.js gives zstd no dictionary; it needs 22.19 or later");
    }
    const sizes = [coded, patch, packed];
    Object.keys(sent).forEach((name, at) => (sent[name] += sizes[at]));
    frames += 1;
  }
  dictionary = bytes;
}

stdout.write(`Payload for ${frames} views of the stream benchmark's scene, in bytes a second:\n`);
for (const [name, bytes] of Object.entries(sent)) {
  const [rate, times] = [(bytes / frames) * FRAME_RATE, bytes / sent.Tickwarden];
  stdout.write(
    `${name.padEnd(32)}${rate.toFixed(0).padStart(7)}${times.toFixed(2).padStart(7)} times\n`,
  );
}
