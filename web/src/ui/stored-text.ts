import { Cell } from "./cell.ts";

type Area = "localStorage" | "sessionStorage";

/**
 * Text that survives a reload, and in `localStorage` follows the other tabs. Where the browser
 * refuses storage, it lasts as long as the page.
 */
export function storedText(area: Area, name: string): Cell<string | null> {
  const key = `tickwarden.${name}`;
  const withStorage = <T>(act: (storage: Storage) => T): T | null => {
    try {
      return act(window[area]);
    } catch {
      return null;
    }
  };
  const read = (): string | null => withStorage((storage) => storage.getItem(key));

  const cell = new Cell(read());
  cell.listen(() => {
    const text = cell.value;
    withStorage((storage) =>
      text === null ? storage.removeItem(key) : storage.setItem(key, text),
    );
  });
  addEventListener("storage", (event) => {
    if (event.key === key || event.key === null) cell.set(read());
  });
  return cell;
}
