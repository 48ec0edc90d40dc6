import { create, toBinary } from "@bufbuild/protobuf";
import { CommandSchema, Request, type Welcome } from "../generated/play_pb.ts";
import type { Connection } from "../link/connection.ts";
import type { Outbox } from "./outbox.ts";
import { report } from "./reporter.ts";
import { StateAssembler } from "./state-parts.ts";

/** A seat's time in its room on one connection, from the welcome on, and what it has said there. */
export class Stay {
  readonly connection: Connection;
  readonly welcome: Welcome;
  readonly snapshots = new StateAssembler();
  /** The room's first move since the stay before this one, if it has moved. */
  readonly move: Welcome["moves"][number] | undefined;
  stage: "welcomed" | "loaded" | "started" = "welcomed";
  #reportedProgress = 0;
  #hasSurrendered = false;

  constructor(connection: Connection, welcome: Welcome, last: Stay | undefined) {
    if (welcome.hashEvery === 0 || welcome.framePeriodUs === 0) {
      throw new RangeError("its welcome has no frame period or no hash interval");
    }
    this.connection = connection;
    this.welcome = welcome;
    this.move = last && welcome.moves.find(({ epoch }) => epoch > last.epoch);
  }

  get epoch(): number {
    return this.welcome.moves.at(-1)?.epoch ?? 0;
  }

  /** Sends nothing once the seat has loaded, or if the room has heard this figure. */
  sendProgress(percent: number): void {
    if (this.stage !== "welcomed" || this.#reportedProgress === percent) return;
    report(this.connection, { case: "progress", value: percent });
    this.#reportedProgress = percent;
  }

  sendCommands(outbox: Outbox): void {
    for (const { number, payload, framesHeld, lastFrame, aimedAt } of outbox.takeDue()) {
      const command = create(CommandSchema, { number, payload, framesHeld, lastFrame, aimedAt });
      this.connection.send("play", toBinary(CommandSchema, command));
    }
  }

  /** Only the first call sends anything. */
  sendSurrender(): void {
    if (this.#hasSurrendered) return;
    report(this.connection, { case: "request", value: Request.SURRENDER });
    this.#hasSurrendered = true;
  }
}
