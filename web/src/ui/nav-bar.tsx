import type { ComponentChildren, JSX } from "preact";

import { useCell } from "./cell.ts";
import { currentRoute } from "./navigation.ts";
import { type Route, href } from "./route.ts";

export interface NavLink {
  label: string;
  to: Route;
  /** Other pages that belong under it. */
  covers?: Route["page"][];
}

interface NavBarProps {
  /** Follows the site's name. */
  section?: string;
  links: NavLink[];
  children?: ComponentChildren;
}

export function NavBar({ section, links, children }: NavBarProps): JSX.Element {
  const { page } = useCell(currentRoute);
  return (
    <div class="nav-bar">
      <div class="site-column">
        <a class="brand" href={href({ page: "home" })}>
          <svg viewBox="0 0 32 32" aria-hidden="true">
            <path d="M16 2l12 4v10c0 7-5 12-12 14C9 28 4 23 4 16V6z" />
            <path d="M10 16l4.5 4.5L23 11" />
          </svg>
          Tickwarden
          {section && <small>{section}</small>}
        </a>
        <nav aria-label="Site">
          {links.map(({ label, to, covers = [] }) => (
            <a
              key={label}
              href={href(to)}
              aria-current={[to.page, ...covers].includes(page) ? "page" : undefined}
            >
              {label}
            </a>
          ))}
        </nav>
        <div class="nav-end">{children}</div>
      </div>
    </div>
  );
}
