// Takes the seat that a ticket opens, and plays it with a bot. A page does the same on each animation
// frame, with the browser's own WebSocket.

import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "@tickwarden/client";
import { WebSocket } from "ws";
import { Race, type State, toward } from "./game.ts";

/** The version that this client is published as. `serve --dev` takes any. */
const GAME = "{{name}}@1";

async function play(ticket: string | undefined): Promise<void> {
  if (!ticket) throw new Error("give a ticket, which `tickwarden match create` prints");
  const client = new Client(ticket, {
    WebSocket,
    picture: (game) => JSON.parse(game.describe()) as State,
  });
  client.ready({ game: GAME, simulation: new Race(), prediction: new Race() });
  while (client.poll() !== "finished") {
    if (client.error) throw client.error;
    // A client never changes the game. Its input comes back in a frame, and the prediction shows
    // that frame already. The coin is the confirmed one: the bot would otherwise turn to the next
    // coin in the very frame in which it takes this one, and so never take it.
    const own = client.predictedView()?.current.runners[client.seat];
    const coin = client.view()?.current.coin;
    if (own && coin) client.setInput(Uint8Array.from(toward(own.at, coin), (tilt) => tilt + 1));
    await sleep(8);
  }
}

await play(process.argv[2]).catch((error: unknown) => {
  console.error(`error: ${error instanceof Error ? error.message : String(error)}`);
  process.exitCode = 1;
});
