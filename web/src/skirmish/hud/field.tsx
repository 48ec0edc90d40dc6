import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

import type { Stage } from "../stage.ts";

interface FieldProps {
  stage: Stage;
  /** Adds the screen's listeners, for as long as the signal lasts. */
  listen: (canvas: HTMLCanvasElement, signal: AbortSignal) => void;
  cursor: string;
}

/** The canvas of the battlefield, which fills the window. */
export function Field({ stage, listen, cursor }: FieldProps): JSX.Element {
  const ref = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    const [canvas, listening] = [ref.current, new AbortController()];
    if (!canvas) return undefined;
    const fit = (): void => stage.camera.resize(canvas.clientWidth, canvas.clientHeight);
    stage.setField(canvas);
    fit();
    addEventListener("resize", fit, { signal: listening.signal });
    listen(canvas, listening.signal);
    return () => listening.abort();
  }, [stage, listen]);
  return (
    <canvas
      ref={ref}
      class="field-canvas"
      role="img"
      aria-label="Battlefield"
      style={{ cursor }}
      onContextMenu={(event) => event.preventDefault()}
    />
  );
}
