import type { JSX } from "preact";

import { Card, Heading, Page } from "../ui/page.tsx";
import { type Route, href } from "../ui/route.ts";

const WAYS: { title: string; about: string; label: string; to: Route }[] = [
  {
    title: "Play or watch",
    about: "Enter a match with a player’s or a spectator’s ticket from your matchmaker.",
    label: "Enter a ticket",
    to: { page: "ticket" },
  },
  {
    title: "Replay viewer",
    about: "Open a replay file, and go through the match frame by frame.",
    label: "Open a replay",
    to: { page: "replay" },
  },
  {
    title: "Operator’s console",
    about: "See how the servers are doing, and look into a disputed match. It needs a key.",
    label: "Open the console",
    to: { page: "overview" },
  },
];

export function LobbyOffPage(): JSX.Element {
  const lead = (
    <>
      Matches here come from another matchmaker. For sign-in and queues, start the center with{" "}
      <code class="unbroken">--lobby on</code>.
    </>
  );
  return (
    <Page title="The lobby is off">
      <Heading title="The lobby is off" lead={lead} />
      <div class="columns">
        {WAYS.map(({ title, about, label, to }) => (
          <Card key={title} title={title}>
            <p class="muted grows">{about}</p>
            <a class="button" href={href(to)}>
              {label}
            </a>
          </Card>
        ))}
      </div>
    </Page>
  );
}
