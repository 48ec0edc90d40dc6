import { type ComponentChildren, type JSX, createContext } from "preact";
import { useContext, useEffect, useLayoutEffect, useRef } from "preact/hooks";

/** What stands above every page. The lobby and the console each have their own. */
export const Masthead = createContext<ComponentChildren>(null);

interface PageProps {
  /** For the tab and the history. */
  title: string;
  children: ComponentChildren;
  /** Follows the children, out of the reach of the site's styles. */
  unstyled?: ComponentChildren;
}

export function Page({ title, children, unstyled }: PageProps): JSX.Element {
  const main = useRef<HTMLElement>(null);
  useTitle(title);
  useLayoutEffect(() => {
    // Nothing is loaded when the fragment changes, so the browser does neither of these.
    scrollTo(0, 0);
    const first = main.current?.querySelector<HTMLElement>("[autofocus]") ?? main.current;
    first?.focus({ preventScroll: true });
  }, []);
  return (
    <>
      <header class="site">{useContext(Masthead)}</header>
      <main class="site-column site-main" ref={main} tabIndex={-1}>
        <div class="site">
          <div class="stack">{children}</div>
        </div>
        {unstyled}
      </main>
    </>
  );
}

export function useTitle(title: string): void {
  useEffect(() => {
    document.title = `${title} · Tickwarden`;
  }, [title]);
}

interface HeadingProps {
  title: ComponentChildren;
  lead?: ComponentChildren;
  /** The page's actions. */
  children?: ComponentChildren;
}

export function Heading({ title, lead, children }: HeadingProps): JSX.Element {
  return (
    <div class="heading">
      <div>
        <h1>{title}</h1>
        {lead && <p class="muted">{lead}</p>}
      </div>
      {children && <div class="row">{children}</div>}
    </div>
  );
}

interface CardProps {
  title: string;
  /** Stands opposite the title. */
  aside?: ComponentChildren;
  children: ComponentChildren;
}

export function Card({ title, aside, children }: CardProps): JSX.Element {
  return (
    <section class="card" aria-label={title}>
      <div class="card-head">
        <h2>{title}</h2>
        {aside}
      </div>
      {children}
    </section>
  );
}

interface PromptProps {
  title: string;
  children: ComponentChildren;
}

/** A page with one thing to say or to ask. */
export function Prompt({ title, children }: PromptProps): JSX.Element {
  return (
    <Page title={title}>
      <div class="card prompt">
        <h1>{title}</h1>
        {children}
      </div>
    </Page>
  );
}
