import type { JSX } from "preact";

import type { LobbyMatch } from "../api/lobby-types.ts";

export interface PlayProps {
  ticket: string;
  /** The names, and in the end the result. A ticket from another matchmaker has none. */
  match: LobbyMatch | undefined;
  /** Play is over for this seat, so `match` should now be kept fresh until it has its result. */
  onEnded: () => void;
  onLeave: () => void;
}

export function PlayScreen({ ticket }: PlayProps): JSX.Element {
  return <p>{ticket}</p>;
}
