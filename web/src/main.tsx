import { type JSX, render } from "preact";

import { Console } from "./console/console.tsx";
import { LobbySite } from "./lobby/lobby-site.tsx";
import { Boundary } from "./ui/boundary.tsx";
import { useCell } from "./ui/cell.ts";
import { currentRoute } from "./ui/navigation.ts";
import { isConsoleRoute } from "./ui/route.ts";

function Site(): JSX.Element {
  const route = useCell(currentRoute);
  return (
    <Boundary attempt={route}>
      {isConsoleRoute(route) ? <Console route={route} /> : <LobbySite route={route} />}
    </Boundary>
  );
}

const root = document.getElementById("app");
if (root) render(<Site />, root);
