import { DoorOpen } from 'lucide-react';
import { Link } from 'react-router';
import type { Task } from '../api/resources.ts';
import { useWorkspaceOf } from '../api/workspaces.ts';
import { workspaceAddress } from './standing.ts';

/** The way into a task's workspace, while it has one. */
export function StepIn({ task }: { task: Task }) {
  const workspace = useWorkspaceOf(task);
  if (!workspace) return null;
  return (
    <Link to={workspaceAddress(task.project, workspace.id)} className="button step-in">
      <DoorOpen size={14} /> Open workspace
    </Link>
  );
}
