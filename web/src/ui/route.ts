// The site's addresses. They live in the fragment, so none reaches a server or its log.

export const FILTERS = ["id", "player", "state", "from", "before", "cursor"] as const;
export type Filters = Partial<Record<(typeof FILTERS)[number], string>>;

export type ConsoleRoute =
  | { page: "overview" }
  | { page: "search"; filters: Filters }
  | { page: "report"; id: string }
  | { page: "review"; id: string; frame?: number };

export type LobbyRoute =
  | { page: "home" | "play" | "leaderboard" | "live" | "replay" | "ticket" | "unknown" }
  | { page: "join"; code: string }
  | { page: "sign-in"; token?: string }
  | { page: "profile" | "watch"; id: string };

export type Route = ConsoleRoute | LobbyRoute;

const UNKNOWN: Route = { page: "unknown" };

export function parseRoute(fragment: string): Route {
  const [, path = "", search = ""] = /^#?([^?]*)\??(.*)$/s.exec(fragment) ?? [];
  const query = new URLSearchParams(search);
  const segments = decodeSegments(path);
  if (!segments) return UNKNOWN;
  const [first, id, ...rest] = segments;
  if (first === "console") return parseConsoleRoute(segments.slice(1), query);
  if (rest.length > 0) return UNKNOWN;
  if (id !== undefined) {
    if (first === "join") return { page: "join", code: id };
    if (first === "players") return { page: "profile", id };
    return first === "matches" ? { page: "watch", id } : UNKNOWN;
  }
  switch (first) {
    case undefined:
      return { page: "home" };
    case "sign-in":
      return { page: first, token: query.get("token") ?? undefined };
    case "play":
    case "leaderboard":
    case "live":
    case "replay":
    case "ticket":
      return { page: first };
    default:
      return UNKNOWN;
  }
}

function decodeSegments(path: string): string[] | undefined {
  try {
    const segments = path.split("/").filter(Boolean).map(decodeURIComponent);
    // No escaping keeps such an id from climbing out of the API path that it is put into.
    return segments.some((segment) => /^\.\.?$/.test(segment)) ? undefined : segments;
  } catch {
    return undefined;
  }
}

function parseConsoleRoute(segments: string[], query: URLSearchParams): Route {
  const [section, id, part, ...rest] = segments;
  if (section === undefined) return { page: "overview" };
  if (section !== "matches" || rest.length > 0) return UNKNOWN;
  if (id === undefined) {
    const filters: Filters = {};
    for (const name of FILTERS) {
      const value = query.get(name);
      if (value) filters[name] = value;
    }
    return { page: "search", filters };
  }
  if (part === undefined) return { page: "report", id };
  if (part !== "replay") return UNKNOWN;
  const frame = query.get("frame") ?? "";
  return { page: "review", id, frame: /^\d{1,9}$/.test(frame) ? Number(frame) : undefined };
}

export function href(route: Route): string {
  switch (route.page) {
    case "home":
      return "#/";
    case "join":
      return `#/join/${encodeURIComponent(route.code)}`;
    case "profile":
      return `#/players/${encodeURIComponent(route.id)}`;
    case "watch":
      return `#/matches/${encodeURIComponent(route.id)}`;
    case "overview":
      return "#/console";
    case "search": {
      const query = new URLSearchParams(Object.entries(route.filters).filter(([, text]) => text));
      return query.size > 0 ? `#/console/matches?${query.toString()}` : "#/console/matches";
    }
    case "report":
      return `#/console/matches/${encodeURIComponent(route.id)}`;
    case "review": {
      const query = route.frame === undefined ? "" : `?frame=${route.frame}`;
      return `${href({ page: "report", id: route.id })}/replay${query}`;
    }
    default:
      return `#/${route.page}`;
  }
}

export function isConsoleRoute(route: Route): route is ConsoleRoute {
  return ["overview", "search", "report", "review"].includes(route.page);
}
