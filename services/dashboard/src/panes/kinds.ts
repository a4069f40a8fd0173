import { Globe, MessageSquare, SquareTerminal } from 'lucide-react';
import type { LayoutChange, Pane, Tab, Workspace } from '../api/resources.ts';

export const KINDS = [
  { kind: 'chat', name: 'session', icon: MessageSquare },
  { kind: 'terminal', name: 'terminal', icon: SquareTerminal },
  { kind: 'browser', name: 'browser', icon: Globe },
] as const;

export const kindOf = (pane: Pane) => KINDS.find(({ kind }) => kind === pane.kind) ?? KINDS[0];

export const panesOf = ({ columns }: Tab) => columns.flat();

export interface PaneProps {
  workspace: Workspace;
  pane: Pane;
  /** It may keep a connection open while it waits for news. Otherwise it asks again and again. */
  holds: boolean;
}

export interface Arranging {
  workspace: Workspace;
  /** Unset for someone who may only look. */
  arrange?: (change: LayoutChange) => void;
}
