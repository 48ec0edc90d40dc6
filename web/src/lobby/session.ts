// Who is signed in, in every tab of this browser.

import { useEffect, useMemo } from "preact/hooks";

import { type Credentials, LobbyApi, createSession } from "../api/lobby-api.ts";
import { Cell, useCell } from "../ui/cell.ts";
import { storedText } from "../ui/stored-text.ts";
import { Account } from "./account.ts";
import { enterMatch } from "./enter-match.ts";

const session = storedText("localStorage", "session");

/** The lobby refused the last session, so that the player did not choose to be signed out. */
export const wasRefused = new Cell(false);

export async function signIn(credentials: Credentials): Promise<void> {
  session.set((await createSession(credentials)).session);
  wasRefused.set(false);
}

export function signOut(): void {
  session.set(null);
}

/** The account of the session, if there is one, kept fresh for as long as the caller is shown. */
export function useAccount(isLobbyOn: boolean): Account | undefined {
  const secret = useCell(session);
  const account = useMemo(() => {
    if (secret === null || !isLobbyOn) return undefined;
    const onRefused = (): void => {
      if (session.value !== secret) return;
      wasRefused.set(true);
      signOut();
    };
    return new Account(new LobbyApi(secret, onRefused), enterMatch);
  }, [secret, isLobbyOn]);
  useEffect(() => {
    const stop = new AbortController();
    void account?.follow(stop.signal);
    return () => stop.abort();
  }, [account]);
  return account;
}
