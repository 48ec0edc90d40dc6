import type { ComponentChildren, JSX } from "preact";

interface TableProps {
  label: string;
  columns: string[];
  /** Those of the columns that hold numbers, whose cells have the class `number`. */
  numbers?: string[];
  /** The rows. */
  children: ComponentChildren;
}

/** Where it is too wide it scrolls by itself, by keyboard too. */
export function Table({ label, columns, numbers = [], children }: TableProps): JSX.Element {
  return (
    <div class="table" tabIndex={0}>
      <table aria-label={label}>
        <thead>
          <tr>
            {columns.map((column) => (
              <th key={column} scope="col" class={numbers.includes(column) ? "number" : undefined}>
                {column}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>{children}</tbody>
      </table>
    </div>
  );
}
