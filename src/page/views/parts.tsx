// The small things that several views have.
import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import type { Label } from "../labels.js";

export function Status({ label: { text, tone } }: { label: Label }): ReactNode {
  return (
    <span className="status" data-tone={tone}>
      {text}
    </span>
  );
}

interface IconButtonProps {
  icon: LucideIcon;
  label: string;
  keys?: string;
  onClick(): unknown;
}

export function IconButton({ icon: Icon, label, keys, onClick }: IconButtonProps): ReactNode {
  return (
    <button
      type="button"
      className="icon"
      aria-label={label}
      title={keys ? `${label} (${keys})` : label}
      onClick={() => onClick()}
    >
      <Icon />
    </button>
  );
}
