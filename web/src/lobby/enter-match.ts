import { currentRoute, go } from "../ui/navigation.ts";
import { storedText } from "../ui/stored-text.ts";

/** A tab without the focus waits this long, so that the one in use gets the seat. */
const GIVE_WAY_MS = 300;

const enteredMatch = storedText("localStorage", "entered-match");

/** Takes the player to a match that has just been made, in one tab: a seat takes one client. */
export function enterMatch(id: string): void {
  const enter = (): void => {
    // The page for tickets may be in the middle of another matchmaker's match.
    if (enteredMatch.value === id || currentRoute.value.page === "ticket") return;
    enteredMatch.set(id);
    go({ page: "play" });
  };
  if (document.hasFocus()) enter();
  else setTimeout(enter, GIVE_WAY_MS + Math.random() * GIVE_WAY_MS);
}
