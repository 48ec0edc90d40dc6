import type { JSX } from "preact";
import { useMemo } from "preact/hooks";

import type { LobbyApi } from "../api/lobby-api.ts";
import { Heading, Page } from "../ui/page.tsx";
import { href } from "../ui/route.ts";
import { Empty } from "../ui/states.tsx";
import { LIST_REFRESH_MS, PagedMatches } from "./match-list.tsx";

const always = (): number => LIST_REFRESH_MS;

export function LivePage({ api }: { api: LobbyApi }): JSX.Element {
  const load = useMemo(() => api.liveMatches.bind(api), [api]);
  return (
    <Page title="Live matches">
      <Heading
        title="Live matches"
        lead="Spectators are kept behind play, so that they cannot tip anyone off."
      />
      <div class="card">
        <PagedMatches load={load} staleAfterMs={always}>
          <Empty title="Nobody is playing just now">
            <a href={href({ page: "home" })}>Start a match</a>, and it shows up here.
          </Empty>
        </PagedMatches>
      </div>
    </Page>
  );
}
