import type { ComponentChildren, JSX } from "preact";

import { clamp } from "../geometry.ts";

interface MeterProps {
  label: string;
  value: number;
  most: number;
  colour: string;
  children?: ComponentChildren;
}

export function Meter({ label, value, most, colour, children }: MeterProps): JSX.Element {
  const width = `${clamp((100 * value) / (most || 1), 0, 100)}%`;
  return (
    <div
      class="field-meter"
      role="meter"
      aria-label={label}
      aria-valuenow={value}
      aria-valuemax={most}
    >
      <div style={{ width, backgroundColor: colour }} />
      {children && <span>{children}</span>}
    </div>
  );
}
