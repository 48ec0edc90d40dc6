import type { JSX } from "preact";

export type Source = { kind: "replay"; bytes: Uint8Array } | { kind: "live"; ticket: string };

export interface ViewerProps {
  /** A new value starts the viewer again. */
  source: Source;
  /** By seat. A replay has its own. */
  names?: readonly (string | null)[];
  /** It opens paused at this frame. */
  startFrame?: number;
  onLeave: () => void;
}

export function Viewer({ source }: ViewerProps): JSX.Element {
  return <p>{source.kind}</p>;
}
