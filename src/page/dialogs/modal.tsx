import { X } from "lucide-react";
import { type ReactNode, useLayoutEffect, useRef } from "react";
import { update } from "../state.js";
import { IconButton } from "../views/parts.js";

export const closeDialog = (): void => update({ dialog: undefined });

/** The browser keeps the keyboard inside it, closes it on Escape, and then gives the keyboard back. */
export function Modal({ title, wide, children }: { title: string; wide?: boolean; children: ReactNode }): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    return () => element?.close();
  }, []);
  return (
    <dialog ref={dialog} aria-label={title} data-wide={wide} closedby="any" onCancel={closeDialog}>
      <h2>{title}</h2>
      {children}
      <IconButton icon={X} label="Close this dialog" onClick={closeDialog} />
    </dialog>
  );
}
