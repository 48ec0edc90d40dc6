import { Component, type ComponentChildren } from "preact";

import { goHome } from "./navigation.ts";
import { Prompt } from "./page.tsx";

interface BoundaryProps {
  /** A new value gives the children another try. */
  attempt: unknown;
  children: ComponentChildren;
}

/** Shows a message in place of a screen that threw. */
export class Boundary extends Component<BoundaryProps, { fault?: string; attempt?: unknown }> {
  override componentDidCatch(error: unknown): void {
    // Catching it would otherwise hide it from the browser's console.
    reportError(error);
    this.setState({ fault: String(error), attempt: this.props.attempt });
  }

  render(): ComponentChildren {
    const { fault, attempt } = this.state;
    if (fault === undefined || attempt !== this.props.attempt) return this.props.children;
    return (
      <Prompt title="This screen has stopped working">
        <p class="muted">Reload to try again. If you were in a match, your seat is kept a while.</p>
        <pre role="alert">{fault}</pre>
        <div class="row">
          <button class="primary" onClick={() => location.reload()}>
            Reload
          </button>
          <button onClick={goHome}>Go to the home page</button>
        </div>
      </Prompt>
    );
  }
}
