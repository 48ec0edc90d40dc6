import type { MatchResult } from "@tickwarden/client";
import type { JSX } from "preact";

import { ResultTable, basisText, outcomeText } from "../skirmish/hud/result-table.tsx";
import { errorText } from "../ui/wording.ts";
import type { Recording } from "./recording.ts";
import { type Finding, contradicts } from "./rerun.ts";

const FILE_WARNING =
  "This is only what the file says. Anybody can write one, and its signature is not checked here.";

interface ResultProps {
  recording: Recording;
  result: MatchResult;
  finding: Finding;
  names: readonly string[];
}

export function RecordedResult({ recording, result, finding, names }: ResultProps): JSX.Element {
  return (
    <section class="field-card viewer-result" aria-label="Recorded result">
      <h2>{outcomeText(result)}</h2>
      <p class="muted">{recording.isFile ? FILE_WARNING : "This is the center's result."}</p>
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
        <Comparison finding={finding} result={result} />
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

function Comparison({ finding, result }: Pick<ResultProps, "finding" | "result">): JSX.Element {
  if (finding.kind === "running") {
    return <dd class="muted">Running every frame… {Math.floor(100 * finding.fraction)}%</dd>;
  }
  if (finding.kind === "failed") return <dd class="field-bad">{errorText(finding.error)}</dd>;
  if (finding.hash === result.final_hash) {
    if (contradicts(result, finding.places)) {
      return <dd class="field-bad">The frames end on that hash, but give another outcome.</dd>;
    }
    return <dd class="field-good">✓ The frames end on that hash.</dd>;
  }
  return (
    <dd class={result.final_hash ? "field-bad" : "muted"}>
      {result.final_hash && "The frames do not end on that hash. "}Frame {finding.frame} is the
      last, with <code>{finding.hash}</code>
    </dd>
  );
}
