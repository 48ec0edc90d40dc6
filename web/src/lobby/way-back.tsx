import type { JSX } from "preact";
import { useState } from "preact/hooks";

import { href } from "../ui/route.ts";
import { Failure } from "../ui/states.tsx";
import type { Account } from "./account.ts";
import { useLobbyAction } from "./use-lobby-action.ts";

/** For a player who has a seat: back into the match, or out of it if it cannot be reached. */
export function WayBack({ account }: { account: Account }): JSX.Element {
  const { act, error } = useLobbyAction(account);
  const [isAsking, setIsAsking] = useState(false);
  const confirm = ({ detail }: MouseEvent): void => {
    // The second half of a double click on "Give up" is no answer to the question.
    if (detail <= 1) act((api) => api.giveUpMatch());
  };
  return (
    <section class="call" aria-label="Your match">
      <div>
        <h2>Your match is still on</h2>
        <p class="muted">
          {isAsking
            ? "Giving up counts as a defeat."
            : "Your seat is kept for a while. Stay away too long, and you forfeit."}
        </p>
        <Failure error={error} />
      </div>
      {isAsking ? (
        <div class="row">
          <button onClick={() => setIsAsking(false)}>No, keep my seat</button>
          <button class="danger large" onClick={confirm}>
            Give up for good
          </button>
        </div>
      ) : (
        <div class="row">
          <button onClick={() => setIsAsking(true)}>Give up</button>
          <a class="button primary large" href={href({ page: "play" })}>
            Return to your match
          </a>
        </div>
      )}
    </section>
  );
}
