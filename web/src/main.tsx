import { type JSX, render } from "preact";

import { ReplayPage } from "./lobby/replay-page.tsx";
import { TicketPage } from "./lobby/ticket-page.tsx";
import { Boundary } from "./ui/boundary.tsx";
import { useCell } from "./ui/cell.ts";
import { currentRoute } from "./ui/navigation.ts";

function Site(): JSX.Element {
  const route = useCell(currentRoute);
  return (
    <Boundary attempt={route}>{route.page === "replay" ? <ReplayPage /> : <TicketPage />}</Boundary>
  );
}

const root = document.getElementById("app");
if (root) render(<Site />, root);
