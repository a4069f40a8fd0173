import { ChevronRight, type LucideIcon } from 'lucide-react';
import { type ReactNode, useState } from 'react';

interface FoldProps {
  icon: LucideIcon;
  title: string;
  gist: string;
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
        <ChevronRight size={14} className="turns" />
      </summary>
      {open && <dl tabIndex={0}>{props.children}</dl>}
    </details>
  );
}

export const Part = ({ name, text }: { name: string; text: string }) => (
  <div>
    <dt>{name}</dt>
    <dd>
      <pre>{text || '(nothing)'}</pre>
    </dd>
  </div>
);
