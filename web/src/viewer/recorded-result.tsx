import type { MatchResult } from "@tickwarden/client";
import type { JSX } from "preact";

import { ResultTable, basisText, outcomeText } from "../skirmish/hud/result-table.tsx";
import { errorText } from "../ui/wording.ts";
import type { Authenticity } from "./authenticity.ts";
import type { Recording } from "./recording.ts";
import { type Finding, contradicts } from "./rerun.ts";

interface ResultProps {
  recording: Recording;
  result: MatchResult;
  finding: Finding;
  authenticity: Authenticity;
  names: readonly string[];
}

export function RecordedResult(props: ResultProps): JSX.Element {
  const { recording, result, names } = props;
  return (
    <section class="field-card viewer-result" aria-label="Recorded result">
      <h2>{outcomeText(result)}</h2>
      <Origin {...props} />
      <dl class="field-facts">
        <dt>Match</dt>
        <dd>
          <bdi>{recording.matchId}</bdi>
        </dd>
        <dt>Basis</dt>
        <dd>{basisText(result)}</dd>
        <dt>Final hash</dt>
        <dd>
          <code>{result.final_hash ?? "none"}</code>
        </dd>
        <dt>Run here</dt>
        <Comparison {...props} />
      </dl>
      <ResultTable
        seats={result.seats}
        summary={result.summary}
        names={names}
        setup={recording.setup}
      />
    </section>
  );
}

function Origin({ recording, authenticity }: ResultProps): JSX.Element {
  if (!recording.replay) return <p class="muted">This is the center's result.</p>;
  if (authenticity === "checking") return <p class="muted">Checking the signature…</p>;
  if (authenticity === "trusted")
    return <p class="field-good">✓ This center signed this result.</p>;
  return <p class="field-bad">This is only what the file says, and anybody can write one.</p>;
}

function Comparison({ finding, result, authenticity }: ResultProps): JSX.Element {
  if (finding.kind === "running") {
    return <dd class="muted">Running every frame… {Math.floor(100 * finding.fraction)}%</dd>;
  }
  if (finding.kind === "failed") return <dd class="field-bad">{errorText(finding.error)}</dd>;
  if (finding.hash === result.final_hash) {
    if (contradicts(result, finding.places)) {
      return <dd class="field-bad">The frames end on that hash, but give another outcome.</dd>;
    }
    // A forger can make frames that agree with a result.
    if (authenticity !== "trusted") return <dd class="muted">The frames end on that hash.</dd>;
    return <dd class="field-good">✓ The frames end on that hash.</dd>;
  }
  return (
    <dd class={result.final_hash ? "field-bad" : "muted"}>
      {result.final_hash && "The frames do not end on that hash. "}Frame {finding.frame} is the
      last, with <code>{finding.hash}</code>
    </dd>
  );
}
