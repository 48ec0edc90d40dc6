import type { Audience } from "@tickwarden/client";
import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

import { Button } from "../skirmish/hud/button.tsx";
import { useKeys } from "../skirmish/hud/use-keys.ts";
import type { HudProps } from "./hud.tsx";

/** How long a line stays while the chat is closed. */
const LINGER_MS = 15_000;
/** The protocol's limit on a line. */
const MAX_BYTES = 256;

export function Chat({ client, battle, journal, names }: HudProps): JSX.Element {
  const [audience, setAudience] = useState<Audience>();
  useKeys({ Enter: ({ shiftKey }) => setAudience(audience ?? (shiftKey ? "team" : "all")) });
  const say = (to: Audience, text: string): void => {
    if (new TextEncoder().encode(text).length > MAX_BYTES) {
      journal.complain("That line is too long");
      return;
    }
    if (text && client.status === "reconnecting") {
      journal.complain("Not sent: try again once the link is back");
      return;
    }
    if (text) client.chat(to, text);
    setAudience(undefined);
  };
  const lines = journal.lines.filter(({ atMs }) => audience ?? journal.nowMs - atMs < LINGER_MS);
  return (
    <div class="play-chat" data-open={audience !== undefined}>
      <div role="log" aria-label="Chat">
        <div>
          {lines.map(({ id, seat, audience, text }) => (
            <p key={id} class={audience ? undefined : "muted"}>
              {audience === "team" && <span class="muted">[team] </span>}
              {seat !== undefined && (
                <bdi data-team={battle.confirmed.players[seat]?.team}>{names[seat]}</bdi>
              )}
              {audience ? ": " : " "}
              <bdi>{text}</bdi>
            </p>
          ))}
        </div>
      </div>
      {audience ? (
        <Composer audience={audience} onAudience={setAudience} onSay={say} />
      ) : (
        <Button label="Chat" hotkey="Enter" glyph="chat" onClick={() => setAudience("all")}>
          Chat <kbd>Enter</kbd>
        </Button>
      )}
    </div>
  );
}

interface ComposerProps {
  audience: Audience;
  /** With none, the composer closes. */
  onAudience: (audience: Audience | undefined) => void;
  onSay: (audience: Audience, text: string) => void;
}

function Composer({ audience, onAudience, onSay }: ComposerProps): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => input.current?.focus(), []);
  // After a click on the field, what is typed still belongs to the line, and gives no orders.
  useLayoutEffect(() => {
    const reclaim = (press: KeyboardEvent): void => {
      if (press.target instanceof Element && press.target.closest("form, dialog")) return;
      press.stopPropagation();
      input.current?.focus();
      if (press.key === "Escape") onAudience(undefined);
    };
    addEventListener("keydown", reclaim, { capture: true });
    return () => removeEventListener("keydown", reclaim, { capture: true });
  }, [onAudience]);
  const submit = (event: Event): void => {
    event.preventDefault();
    onSay(audience, input.current?.value.trim() ?? "");
  };
  const other = audience === "all" ? "team" : "all";
  return (
    <form onSubmit={submit}>
      <Button label={`Chat to ${other} instead`} onClick={() => onAudience(other)}>
        To {audience}
      </Button>
      <input
        ref={input}
        aria-label="Message"
        placeholder="Enter sends, Esc closes"
        autocomplete="off"
        maxLength={MAX_BYTES}
        onKeyDown={({ key }) => key === "Escape" && onAudience(undefined)}
        onBlur={({ currentTarget }) => currentTarget.value || onAudience(undefined)}
      />
    </form>
  );
}
