import type { JSX } from "preact";

import type { Authenticity } from "./authenticity.ts";

const DO_NOT_RELY = "Do not rely on its players or its result.";

const WARNINGS: Partial<Record<Authenticity, [title: string, text: string]>> = {
  unknown_signer: [
    "This center did not sign this replay",
    "It is forged, or comes from another center.",
  ],
  altered: ["This replay was altered after it was signed", "Its signature does not hold."],
  missing: ["This replay is not signed", "Anybody could have made it."],
  unchecked: [
    "The signature could not be checked",
    "The center's keys cannot be fetched just now.",
  ],
};

/** Stays on the screen for as long as a recording is not shown to be this center's. */
export function SignatureBanner({
  authenticity,
}: {
  authenticity: Authenticity;
}): JSX.Element | null {
  const warning = WARNINGS[authenticity];
  if (!warning) return null;
  return (
    <div class="field-panel viewer-signature" role="alert" aria-label="Signature">
      <h2>{warning[0]}</h2>
      <p>
        {warning[1]} {DO_NOT_RELY}
      </p>
    </div>
  );
}
