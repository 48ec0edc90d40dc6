import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";

import { href } from "../ui/route.ts";

/** A party's code, and a link that joins it. */
export function Invitation({ code }: { code: string }): JSX.Element {
  const field = useRef<HTMLInputElement>(null);
  const [outcome, setOutcome] = useState<string>();
  const link = new URL(href({ page: "join", code }), location.href).href;
  const isLoopback = /^(localhost|127\.[\d.]+|\[::1\])$/.test(location.hostname);
  const copy = async (): Promise<void> => {
    const isCopied = field.current && (await copyFrom(field.current));
    setOutcome(isCopied ? "Copied." : "The link is selected: copy it with Ctrl+C or ⌘C.");
  };
  return (
    <div class="invitation">
      <dl>
        <dt>Party code</dt>
        <dd class="mono">{code}</dd>
      </dl>
      <div class="inline-form">
        <label>
          Link for your friend
          <input ref={field} value={link} readOnly onFocus={() => field.current?.select()} />
        </label>
        <button onClick={() => void copy()}>Copy link</button>
      </div>
      <small class="muted">
        <span class="toned good" role="status">
          {outcome}
        </span>{" "}
        {isLoopback && "This address works only on this machine. Try it in a private window."}
      </small>
    </div>
  );
}

async function copyFrom(field: HTMLInputElement): Promise<boolean> {
  field.select();
  try {
    await navigator.clipboard.writeText(field.value);
    return true;
  } catch {
    // eslint-disable-next-line @typescript-eslint/no-deprecated -- plain HTTP has no `clipboard`
    return document.execCommand("copy");
  }
}
