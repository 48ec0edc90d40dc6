/** A real client with Skirmish, driven as a page would drive it. */

import assert from "node:assert/strict";
import type { TestContext } from "node:test";
import { WebSocket } from "ws";
import { Client, readReplay } from "../src/index.ts";
import type { ClientEvent, ClientOptions, Simulation } from "../src/index.ts";
import { skirmish } from "./fixtures.ts";
import { until, type Fleet, type Match } from "./fleet.ts";

export interface Habits {
  /** It never polls, like a hidden tab. */
  readonly isHidden?: boolean;
  /** Replaces some of the game's calls. */
  readonly tamper?: (game: Simulation) => Partial<Simulation>;
  readonly game?: string;
  readonly options?: Pick<ClientOptions<string>, "fetch" | "runStore">;
}

export class Player {
  readonly client: Client<string>;
  readonly sockets: WebSocket[] = [];
  readonly sent: string[] = [];
  readonly #events: ClientEvent[] = [];

  constructor(test: TestContext, ticket: string, habits: Habits = {}) {
    const { sockets } = this;
    this.client = new Client(ticket, {
      ...habits.options,
      picture: (simulation) => Buffer.from(simulation.hash()).toString("hex"),
      WebSocket: class extends WebSocket {
        constructor(url: string) {
          super(url);
          sockets.push(this);
        }
      },
    });
    const timer = habits.isHidden ? undefined : setInterval(() => this.#draw(), 16);
    test.after(() => {
      clearInterval(timer);
      this.client.close();
    });
  }

  static async ready(test: TestContext, ticket: string, habits: Habits = {}): Promise<Player> {
    const player = new Player(test, ticket, habits);
    await player.load(habits);
    return player;
  }

  async load({ tamper, game = this.client.ticket.game }: Habits = {}): Promise<void> {
    const real = await skirmish.instantiate();
    const simulation: Simulation = {
      start: (setup) => real.start(setup),
      step: (frame) => real.step(frame),
      hash: () => real.hash(),
      save: () => real.save(),
      load: (snapshot) => real.load(snapshot),
      describe: () => real.describe(),
      ...tamper?.(real),
    };
    this.client.ready({ game, simulation, prediction: await skirmish.instantiate() });
  }

  events<Kind extends ClientEvent["kind"]>(kind: Kind): Extract<ClientEvent, { kind: Kind }>[] {
    this.#events.push(...this.client.takeEvents());
    return this.#events.filter((event): event is Extract<ClientEvent, { kind: Kind }> => {
      return event.kind === kind;
    });
  }

  /** Sends the hero somewhere new, so that no two commands are alike. */
  order(): void {
    const payload = Uint8Array.of(0, 0, this.sent.length % 128, this.sent.length >> 7);
    this.sent.push(payload.join());
    this.client.send(payload);
  }

  /** Plays on for so many frames, with a command about every other one. */
  async play(frames: number): Promise<void> {
    const goal = this.client.frame + frames;
    let orderedAt = -Infinity;
    await until(`frame ${goal}`, () => {
      assert.ifError(this.client.error);
      if (this.client.frame >= orderedAt + 2) {
        orderedAt = this.client.frame;
        this.order();
      }
      return this.client.frame >= goal;
    });
  }

  async end(): Promise<void> {
    await until("the end", () => ["finished", "failed"].includes(this.client.status));
  }

  #draw(): void {
    this.client.poll();
    this.client.view();
    this.client.predictedView();
  }
}

/** Ends the match, and holds each player's ending and commands against the center's record. */
export async function endAndCheck(fleet: Fleet, match: Match, players: Player[]): Promise<void> {
  for (const { client } of players) {
    // An end would refuse the commands that are still on their way.
    const goal = client.frame + 30;
    await until("the last commands", () => client.frame >= goal);
  }
  await fleet.call("POST", `/v1/matches/${match.id}/end`);
  const result = await fleet.result(match);
  const file = await fleet.call("GET", `/v1/matches/${match.id}/replay`);
  const replay = readReplay(new Uint8Array(await file.arrayBuffer()));
  const commands = replay.frames.flatMap(({ entries }) => entries.filter((e) => "payload" in e));
  for (const player of players) {
    const { client } = player;
    await player.end();
    assert.ifError(client.error);
    assert.equal(client.predictionFault, undefined);
    assert.equal(client.ending?.frame, result.frames);
    assert.equal(client.ending.hash === result.final_hash, !client.isStreamed);
    const logged = commands.filter(({ seat }) => seat === client.seat);
    assert.deepEqual(
      logged.map(({ payload }) => payload.join()),
      player.sent,
    );
  }
}
