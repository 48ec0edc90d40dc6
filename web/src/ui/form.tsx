import type { ComponentChildren, JSX } from "preact";

interface FormProps {
  class: string;
  /** Is given a way to read each field's trimmed text by its name. */
  onSubmit: (field: (name: string) => string) => void;
  children: ComponentChildren;
}

/** A form that the browser checks and never sends, as the security policy forbids that. */
export function Form({ onSubmit, ...props }: FormProps): JSX.Element {
  return (
    <form
      {...props}
      onSubmit={(event) => {
        event.preventDefault();
        const fields = new FormData(event.currentTarget);
        onSubmit((name) => {
          const value = fields.get(name);
          return typeof value === "string" ? value.trim() : "";
        });
      }}
    />
  );
}
