import type { Lobby, Me } from "../api/lobby-types.ts";
import type { Account } from "./account.ts";

/** What every page for a signed-in player is given. */
export interface Visitor {
  lobby: Lobby;
  account: Account;
  me: Me;
}
