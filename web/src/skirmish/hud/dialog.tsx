import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

import { Button } from "./button.tsx";

interface DialogProps {
  title: string;
  onClose: () => void;
  children: ComponentChildren;
}

export function Dialog({ title, onClose, children }: DialogProps): JSX.Element {
  const ref = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    ref.current?.showModal();
    ref.current?.focus();
  }, []);
  return (
    <dialog ref={ref} class="field-card" aria-label={title} tabIndex={-1} onClose={onClose}>
      <header>
        <h2>{title}</h2>
        <Button label="Close" hotkey="Esc" glyph="close" onClick={onClose} />
      </header>
      {children}
    </dialog>
  );
}
