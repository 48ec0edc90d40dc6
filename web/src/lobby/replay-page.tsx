import type { JSX } from "preact";

import { Heading, Page } from "../ui/page.tsx";

export function ReplayPage(): JSX.Element {
  return (
    <Page title="Replay viewer">
      <Heading title="Replay viewer" lead="Watch a saved match again, frame by frame." />
    </Page>
  );
}
