import { Cell } from "./cell.ts";
import { type Route, href, parseRoute } from "./route.ts";

function readAddress(): Route {
  const route = parseRoute(location.hash);
  // A token is a credential, so it stays neither in the address bar nor behind the Back button.
  if (route.page === "sign-in") history.replaceState(null, "", href(route));
  return route;
}

export const currentRoute = new Cell(readAddress());
let previous: Route | undefined;
addEventListener("hashchange", () => {
  previous = currentRoute.value;
  currentRoute.set(readAddress());
});

export function go(route: Route): void {
  if (location.hash !== href(route)) history.pushState(null, "", href(route));
  previous = currentRoute.value;
  currentRoute.set(route);
}

/** Goes there in place of this page, to which Back should not lead. */
export function redirect(route: Route): void {
  history.replaceState(null, "", href(route));
  currentRoute.set(route);
}

export function goHome(): void {
  go({ page: "home" });
}

/** To the page before this one. Unlike the browser's Back, it never leaves the site. */
export function goBack(): void {
  go(previous && previous.page !== currentRoute.value.page ? previous : { page: "home" });
}
