import { ChevronRight, type LucideIcon } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Output } from './output.tsx';

interface FoldProps {
  icon: LucideIcon;
  title: string;
  gist: string;
  /** Stands after the gist. */
  mark?: ReactNode;
  children: ReactNode;
}

/** What is inside is not in the page until it is opened. */
export function Fold(props: FoldProps) {
  const [open, setOpen] = useState(false);
  return (
    <details className="fold" onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        <props.icon size={14} />
        <strong>{props.title}</strong> <span className="clip">{props.gist}</span>
        {props.mark}
        <ChevronRight size={14} className="turns" />
      </summary>
      {open && <dl tabIndex={0}>{props.children}</dl>}
    </details>
  );
}

interface DisclosureProps {
  summary: ReactNode;
  /** It follows this until the reader opens or closes it. */
  startsOpen?: boolean;
  className?: string;
  children: ReactNode;
}

/** A line that opens. What is inside is not in the page until then. */
export function Disclosure({ summary, startsOpen = false, className, children }: DisclosureProps) {
  const [chosen, choose] = useState<boolean>();
  const open = chosen ?? startsOpen;
  return (
    <details className={className} open={open}>
      <summary
        onClick={(event) => {
          event.preventDefault();
          choose(!open);
        }}
      >
        {summary}
      </summary>
      {open && children}
    </details>
  );
}

export const Part = ({ name, text }: { name: string; text: string }) => (
  <div>
    <dt>{name}</dt>
    <dd>
      <Output text={text || '(nothing)'} />
    </dd>
  </div>
);
