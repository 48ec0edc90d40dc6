// What a page shows while it has nothing else to show.

import type { ComponentChildren, JSX } from "preact";

import { hasStatus } from "../api/http.ts";
import type { Answer } from "./use-answer.ts";
import { errorText } from "./wording.ts";

export function Loading({ children }: { children?: ComponentChildren }): JSX.Element {
  return (
    <p class="loading" role="status">
      <span class="spinner" />
      {children ?? "Loading…"}
    </p>
  );
}

interface EmptyProps {
  title: string;
  children?: ComponentChildren;
}

export function Empty({ title, children }: EmptyProps): JSX.Element {
  return (
    <div class="empty">
      <strong>{title}</strong>
      <p>{children}</p>
    </div>
  );
}

interface FailureProps {
  /** Nothing is shown without one. */
  error: unknown;
  /** What to do about it. */
  advice?: string;
  onRetry?: () => void;
}

export function Failure({ error, advice, onRetry }: FailureProps): JSX.Element | null {
  if (error === undefined) return null;
  return (
    <div class="note bad" role="alert">
      <span>
        {errorText(error)} {advice}
      </span>
      {onRetry && <button onClick={onRetry}>Try again</button>}
    </div>
  );
}

interface AwaitedProps<T> {
  answer: Answer<T>;
  /** Stands in for the error of a 404. */
  missing?: ComponentChildren;
  children: (value: T) => ComponentChildren;
}

export function Awaited<T>({ answer, missing, children }: AwaitedProps<T>): JSX.Element {
  const { value, error, refresh } = answer;
  if (missing && hasStatus(error, 404)) return <>{missing}</>;
  if (value === undefined && error === undefined) return <Loading />;
  const advice = value === undefined ? undefined : "What follows may be out of date.";
  return (
    <>
      <Failure error={error} advice={advice} onRetry={refresh} />
      {value !== undefined && children(value)}
    </>
  );
}
