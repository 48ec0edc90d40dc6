import type { JSX } from "preact";

import type { LobbyApi } from "../api/lobby-api.ts";
import type { ReportRequest } from "../api/types.ts";
import { LONGEST_REASON, TOPICS } from "../ui/conduct-words.ts";
import { Form } from "../ui/form.tsx";
import { Failure } from "../ui/states.tsx";
import { useAction } from "../ui/use-action.ts";

interface ReportFormProps {
  api: LobbyApi;
  subject: Pick<ReportRequest, "player" | "match_id">;
  onClose: (isSent: boolean) => void;
}

export function ReportForm({ api, subject, onClose }: ReportFormProps): JSX.Element {
  const { run, isBusy, error } = useAction();
  const send = async (field: (name: string) => string): Promise<void> => {
    const topic = field("topic") as ReportRequest["topic"];
    await api.report({ ...subject, topic, text: field("text") });
    onClose(true);
  };
  return (
    <Form class="fields" onSubmit={(field) => run(() => send(field))}>
      <label>
        What is it about?
        <select name="topic">
          {Object.entries(TOPICS).map(([topic, title]) => (
            <option key={topic} value={topic}>
              {title}
            </option>
          ))}
        </select>
      </label>
      <label>
        What happened? Support can watch the match, but does not see its chat.
        <textarea name="text" rows={3} maxLength={LONGEST_REASON} />
      </label>
      <small class="muted">This replaces any report of yours on this player in this match.</small>
      <Failure error={error} />
      <div class="row">
        <button class="primary" disabled={isBusy}>
          Send the report
        </button>
        <button type="button" onClick={() => onClose(false)}>
          Cancel
        </button>
      </div>
    </Form>
  );
}
