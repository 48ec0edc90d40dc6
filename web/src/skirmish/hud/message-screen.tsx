import type { ComponentChildren, JSX } from "preact";

interface MessageProps {
  title: string;
  /** `alert` for a failure. */
  role: "alert" | "status";
  children: ComponentChildren;
}

/** One card in the middle of the window, for when there is no field to show. */
export function MessageScreen({ title, role, children }: MessageProps): JSX.Element {
  return (
    <div class="field-screen field-centred">
      <section class="field-card field-message" role={role}>
        <h1>{title}</h1>
        {children}
      </section>
    </div>
  );
}
