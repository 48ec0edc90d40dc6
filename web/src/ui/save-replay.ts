/** Some browsers read the blob only after their "Save as" dialog has been answered. */
const KEEP_BLOB_MS = 60_000;

/** A plain link cannot download a replay, as the route needs a header. */
export function saveReplay(matchId: string, bytes: Uint8Array<ArrayBuffer>): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  link.download = `${matchId}.twr`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), KEEP_BLOB_MS);
}
