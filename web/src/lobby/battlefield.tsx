import type { JSX } from "preact";

type Place = [x: number, y: number];

// prettier-ignore
const TOWERS: Place[] = [[-78, 28], [-78, -34], [-48, 48], [-24, 24], [-28, 78], [34, 78]];
// prettier-ignore
const TROOPS: Place[] = [
  [-12, 5], [-15, 12], [-6, 14], [-80, -54], [-75, -59], [-79, -64], [54, 76], [59, 80], [64, 75],
];
// prettier-ignore
const TREES: Place[] = [
  [-58, 14], [-48, 4], [-60, -2], [-36, -2], [-58, -22], [-14, 58], [-4, 48], [2, 60], [2, 36],
  [22, 58],
];

/** A picture of a match. As in the game, each team's half is the other's turned round. */
export function Battlefield(): JSX.Element {
  return (
    <svg class="battlefield" viewBox="-100 -100 200 200" aria-hidden="true">
      <rect class="ground" x="-99" y="-99" width="198" height="198" rx="12" />
      <path class="river" d="M-62-62C-30-50-28-12 0 0S30 50 62 62" />
      <path class="road" d="M-78 78V-60q0-18 18-18H78V60q0 18-18 18zL78-78" />
      <Half team={0} />
      <Half team={1} />
      <path class="clash" d="M0-6l1.5 4.5L6 0 1.5 1.5 0 6-1.5 1.5-6 0-1.5-1.5z" />
    </svg>
  );
}

function Half({ team }: { team: number }): JSX.Element {
  return (
    <g transform={`rotate(${team * 180})`} style={{ color: `var(--team-${team})` }}>
      {TREES.map(([x, y], index) => (
        <circle key={index} class="tree" cx={x} cy={y} r={5 + (index % 3)} />
      ))}
      <circle class="sight" cx="-76" cy="76" r="19" />
      <rect class="building" x="-85" y="67" width="18" height="18" rx="3" />
      <path d="M-76 71l5 5-5 5-5-5z" />
      {TOWERS.map(([x, y], index) => (
        <rect key={index} class="building" x={x - 4} y={y - 4} width="8" height="8" rx="1.5" />
      ))}
      {TROOPS.map(([x, y], index) => (
        <circle key={index} cx={x} cy={y} r="1.9" />
      ))}
      <circle class="sight" cx="-7" cy="7" r="6" />
      <circle cx="-7" cy="7" r="3.4" />
    </g>
  );
}
