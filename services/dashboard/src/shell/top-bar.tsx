import { Menu } from 'lucide-react';
import { createContext, type ReactNode, use } from 'react';
import { useOpenQuestions } from '../api/reads.ts';

export const ShellActions = createContext({
  openMenu() {},
  newProject() {},
  /** Stops following events, for a write that takes away what the page is showing. */
  holdLive: (held: boolean): unknown => held,
});

export function TopBar({ title, children }: { title: string; children?: ReactNode }) {
  const shell = use(ShellActions);
  const waiting = useOpenQuestions().data?.length ?? 0;
  return (
    <header className="top-bar">
      <title>{`${waiting > 0 ? `(${waiting}) ` : ''}${title} · Bloom`}</title>
      <button className="icon menu" aria-label="Menu" onClick={() => shell.openMenu()}>
        <Menu size={20} />
        {waiting > 0 && <span className="dot warn" />}
      </button>
      <h1>{title}</h1>
      {children}
    </header>
  );
}
