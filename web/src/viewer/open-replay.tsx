import { readReplay } from "@tickwarden/client";
import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";

import { Portrait } from "../skirmish/hud/portrait.tsx";
import { byteSize, errorText } from "../ui/wording.ts";
import { type Source, Viewer } from "./viewer.tsx";

/** Above the largest log, with its hashes and chat. */
const MAX_FILE_BYTES = 256 * 1024 * 1024;

async function readFile(file: File): Promise<Source> {
  if (file.size > MAX_FILE_BYTES) {
    const [size, most] = [byteSize(file.size), byteSize(MAX_FILE_BYTES)];
    throw new Error(`The file is too large: it has ${size}, and this page takes up to ${most}`);
  }
  const bytes = new Uint8Array(await file.arrayBuffer());
  // The viewer reads it again. Here a wrong file is turned away while another is easy to choose.
  readReplay(bytes);
  return { kind: "replay", bytes };
}

/** Takes a replay file, by dropping or choosing, and shows it. The file is sent nowhere. */
export function OpenReplay({ onLeave }: { onLeave: () => void }): JSX.Element {
  const [source, setSource] = useState<Source>();
  const [refusal, setRefusal] = useState<{ name: string; reason: string }>();
  const chooser = useRef<HTMLInputElement>(null);
  const open = (file: File | undefined): void => {
    if (!file) return;
    setRefusal(undefined);
    readFile(file).then(setSource, (error: unknown) => {
      setSource(undefined);
      setRefusal({ name: file.name, reason: errorText(error) });
    });
  };
  const isOver = useDrops(open);

  if (source) return <Viewer source={source} onLeave={() => setSource(undefined)} />;
  return (
    <section class="viewer-drop" aria-label="Open a replay" data-over={isOver}>
      <div>
        <Portrait kind="knight" side={0} size={84} />
        <Portrait kind="tower" side={1} size={84} />
      </div>
      <h2>Drop a replay here</h2>
      <p class="muted">A .twr file. It is played in this browser, and sent nowhere.</p>
      <input
        ref={chooser}
        type="file"
        aria-label="Replay file"
        hidden
        onChange={({ currentTarget }) => {
          open(currentTarget.files?.[0]);
          // Or choosing the same file again would be no change.
          currentTarget.value = "";
        }}
      />
      <div class="field-actions">
        <button class="primary" onClick={() => chooser.current?.click()}>
          Choose a file
        </button>
        <button onClick={onLeave}>Back</button>
      </div>
      {refusal && (
        <p class="field-bad" role="alert">
          <bdi>{refusal.name}</bdi>: {refusal.reason}
        </p>
      )}
    </section>
  );
}

/**
 * Takes a file that is dropped anywhere, since the browser would leave the page for one that
 * missed. Says whether one is being dragged over the page.
 */
function useDrops(open: (file: File | undefined) => void): boolean {
  const [isOver, setOver] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    const listen = (event: DragEvent): void => {
      event.preventDefault();
      setOver(event.type === "dragover");
      if (event.type === "drop") open(event.dataTransfer?.files[0]);
    };
    for (const type of ["dragover", "dragleave", "drop"] as const) {
      addEventListener(type, listen, { signal: listening.signal });
    }
    return () => listening.abort();
  }, [open]);
  return isOver;
}
