import { expect, test } from "./fixtures.ts";
import { AGAINST_A_BOT, createMatch, openTicket } from "./tickets.ts";

test("the site plays skirmish@1 to the referee's hash", async ({ server, visit }) => {
  const body = { game: "skirmish@1", seats: AGAINST_A_BOT, max_frames: 45 };
  const [ticket] = await createMatch(server, "old", body);
  const page = await openTicket(visit, ticket);
  const result = await server.run<{ game: string; final_hash: string }>("match", "result", "old");
  expect(result.game).toBe("skirmish@1");
  await expect(page.getByRole("region", { name: "Result" })).toContainText(result.final_hash);
});
