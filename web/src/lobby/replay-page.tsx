import type { JSX } from "preact";

import { goHome } from "../ui/navigation.ts";
import { Heading, Page } from "../ui/page.tsx";
import { OpenReplay } from "../viewer/open-replay.tsx";

export function ReplayPage(): JSX.Element {
  return (
    <Page title="Replay viewer" unstyled={<OpenReplay onLeave={goHome} />}>
      <Heading title="Replay viewer" lead="Watch a saved match again, frame by frame." />
    </Page>
  );
}
