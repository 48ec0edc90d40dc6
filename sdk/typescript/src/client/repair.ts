import type { Snapshot } from "../game/snapshot.ts";
import type { RepairOrder } from "../generated/play_pb.ts";
import type { Connection } from "../link/connection.ts";
import type { ConfirmedGame } from "./confirmed.ts";
import { report } from "./reporter.ts";
import { toParts } from "./state-parts.ts";

/** One repair, from its order until the server has heard that it is done. */
export class Repair {
  readonly number: number;
  /** Taken at once, since the remedy wipes the history and a new connection may want it again. */
  readonly #evidence: Snapshot | undefined;
  #phase: "waiting" | "running" | "done" = "waiting";
  /** The frame at which the game stood before the remedy. */
  #returnTo = 0;
  #owesEvidence = false;
  #owesReport = false;

  constructor(order: RepairOrder, game: ConfirmedGame) {
    this.number = order.number;
    this.#evidence = game.earliestFrom(order.divergedAt);
  }

  /** Whether the game still has its wrong state. */
  get isWaiting(): boolean {
    return this.#phase === "waiting";
  }

  get isDone(): boolean {
    return this.#phase === "done";
  }

  /** The order has come, for the first time or on a new connection. */
  ordered({ wantsState }: RepairOrder): void {
    this.#owesEvidence = wantsState;
    this.#owesReport = true;
  }

  /** What a lost connection asked for is owed only if the next one asks again. */
  disconnected(): void {
    this.#owesEvidence = this.#owesReport = false;
  }

  remedy(game: ConfirmedGame, snapshot: Snapshot | undefined): void {
    this.#returnTo = game.frame;
    this.#phase = "running";
    game.replace(snapshot);
  }

  /** Whether the game has just got back to where it was. */
  completes(game: ConfirmedGame): boolean {
    if (this.#phase !== "running" || (game.frame < this.#returnTo && !game.outcome)) return false;
    this.#phase = "done";
    return true;
  }

  /** Sends what is owed, and says whether that included the word that it is done. */
  send(connection: Connection, serverInflates: boolean): boolean {
    const parts =
      this.#owesEvidence && this.#evidence ? toParts(this.#evidence, serverInflates) : [];
    for (const value of parts) report(connection, { case: "state", value });
    this.#owesEvidence = false;
    if (!this.#owesReport || !this.isDone) return false;
    report(connection, { case: "repaired", value: this.number });
    this.#owesReport = false;
    return true;
  }
}
