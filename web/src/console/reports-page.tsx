import type { JSX } from "preact";
import { useCallback } from "preact/hooks";

import type { OperatorApi } from "../api/operator-api.ts";
import type { Named, PlayerReport } from "../api/types.ts";
import { LONGEST_REASON, TOPICS } from "../ui/conduct-words.ts";
import { Form } from "../ui/form.tsx";
import { Badge, Name } from "../ui/marks.tsx";
import { Heading, Page } from "../ui/page.tsx";
import { type ConsoleRoute, href } from "../ui/route.ts";
import { Awaited, Empty, Failure } from "../ui/states.tsx";
import { useAnswer } from "../ui/use-answer.ts";
import { dateAndTime } from "../ui/wording.ts";
import { LOBBY_OFF, Pages } from "./lists.tsx";
import { useStaffAction } from "./use-staff-action.ts";

interface ReportsPageProps {
  api: OperatorApi;
  route: Extract<ConsoleRoute, { page: "open-reports" | "closed-reports" }>;
}

export function ReportsPage({ api, route }: ReportsPageProps): JSX.Element {
  const [closed, { cursor }] = [route.page === "closed-reports", route];
  const load = useCallback(
    (signal: AbortSignal) => api.reports({ closed, cursor }, signal),
    [api, closed, cursor],
  );
  const answer = useAnswer(load);
  const title = closed ? "Closed reports" : "Open reports";
  return (
    <Page title={title}>
      <Heading title={title} lead="What players have said of each other, newest first.">
        <a class="button" href={href({ page: closed ? "open-reports" : "closed-reports" })}>
          {closed ? "Open reports" : "Closed reports"}
        </a>
      </Heading>
      <Awaited answer={answer} missing={LOBBY_OFF}>
        {({ reports, next_cursor }) => (
          <div class="card">
            <ReportList api={api} reports={reports} onChanged={answer.refresh} />
            <Pages route={route} next={next_cursor} />
          </div>
        )}
      </Awaited>
    </Page>
  );
}

interface Closing {
  api: OperatorApi;
  onChanged: () => void;
}

export function ReportList({
  reports,
  ...closing
}: Closing & { reports: PlayerReport[] }): JSX.Element {
  if (reports.length === 0) return <Empty title="There are no reports" />;
  return (
    <ul class="complaints">
      {reports.map((report) => (
        <ReportItem key={report.id} report={report} {...closing} />
      ))}
    </ul>
  );
}

function ReportItem({ api, report, onChanged }: Closing & { report: PlayerReport }): JSX.Element {
  const { id, player, reporter, match_id: match, seat, topic, text, closed_unix_ms, note } = report;
  const { run, isBusy, error } = useStaffAction(onChanged);
  return (
    <li class="fields">
      <div class="row apart">
        <span>
          <Badge tone={closed_unix_ms ? "neutral" : "warn"}>{TOPICS[topic]}</Badge>{" "}
          <PlayerLink player={player} />, reported by <PlayerLink player={reporter} />{" "}
          <small class="muted">{dateAndTime(report.created_unix_ms)}</small>
        </span>
        <span class="row">
          <a class="button small" href={href({ page: "report", id: match })}>
            The match
          </a>
          <a class="button small" href={href({ page: "review", id: match, seat })}>
            Watch the player
          </a>
        </span>
      </div>
      {text && (
        <p class="said">
          <bdi>{text}</bdi>
        </p>
      )}
      {closed_unix_ms ? (
        <p class="said muted">
          Closed on {dateAndTime(closed_unix_ms)}. <bdi>{note}</bdi>
        </p>
      ) : (
        <Form
          class="inline-form"
          onSubmit={(field) => run(() => api.closeReport(id, field("note")))}
        >
          <input
            name="note"
            aria-label="Note for staff"
            placeholder="Note for staff"
            maxLength={LONGEST_REASON}
            autocomplete="off"
          />
          <button disabled={isBusy}>Close it</button>
        </Form>
      )}
      <Failure error={error} />
    </li>
  );
}

export function PlayerLink({ player: { id, name } }: { player: Named }): JSX.Element {
  return (
    <a href={href({ page: "player", id })}>
      <Name text={name} />
    </a>
  );
}
