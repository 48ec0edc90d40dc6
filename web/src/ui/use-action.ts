import { useCallback, useRef, useState } from "preact/hooks";

export interface Action {
  /** Does nothing while an earlier one is under way, so that a double click acts once. */
  run: (act: () => Promise<unknown>) => void;
  isBusy: boolean;
  /** Of the last one that was run. */
  error: unknown;
}

export function useAction(): Action {
  const [state, setState] = useState<{ isBusy: boolean; error?: unknown }>({ isBusy: false });
  const isUnderWay = useRef(false);
  const run = useCallback((act: () => Promise<unknown>) => {
    if (isUnderWay.current) return;
    const finish = (error?: unknown): void => {
      isUnderWay.current = false;
      setState({ isBusy: false, error });
    };
    isUnderWay.current = true;
    setState({ isBusy: true });
    act().then(() => finish(), finish);
  }, []);
  return { run, isBusy: state.isBusy, error: state.error };
}
