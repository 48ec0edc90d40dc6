import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

import { DOTS_PER_METRE, Pen } from "../art/pen.ts";
import { extentOf, paintUnit } from "../art/units.ts";
import { contextOf, fitToScreen } from "../draw/surface.ts";
import type { Kind, Side } from "../kinds.ts";

interface PortraitProps {
  kind: Kind;
  side: Side;
  /** In CSS pixels. */
  size: number;
}

/** A unit as it looks on the field. */
export function Portrait({ kind, side, size }: PortraitProps): JSX.Element {
  const ref = useRef<HTMLCanvasElement>(null);
  const ratio = devicePixelRatio;
  useLayoutEffect(() => {
    if (!ref.current) return;
    fitToScreen(ref.current, size, size);
    const [context, { above, below }] = [contextOf(ref.current), extentOf(kind)];
    const metre = (size * ratio) / (above + below) / 1.15;
    const dot = metre / DOTS_PER_METRE;
    context.reset();
    context.setTransform(dot, 0, 0, dot, (size * ratio) / 2, size * ratio - below * metre);
    paintUnit(new Pen(context), kind, side, "stand");
  }, [kind, side, size, ratio]);
  const style = { width: `${size}px`, height: `${size}px` };
  return <canvas ref={ref} class="field-portrait" aria-hidden="true" style={style} />;
}
