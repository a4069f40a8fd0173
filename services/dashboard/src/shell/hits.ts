// What the palette finds.
import { useQueries } from '@tanstack/react-query';
import { tasksOf, useOpenQuestions, useProjects } from '../api/reads.ts';
import { useWorkspaces } from '../api/workspaces.ts';
import { matches } from '../controls/wording.ts';
import { standingOf } from '../project/standing.ts';
import { wordsOf } from '../questions/question-text.tsx';
import { taskAddress } from '../tasks/task-link.tsx';
import { workspaceAddress } from '../workspaces/standing.ts';

const SHOWN = 30;

export interface Hit {
  title: string;
  where: string;
  to: string;
  /** Searched, but not shown. */
  more?: string;
}

/** Projects alone until something is typed, so that opening the box reads nothing new. */
export function useHits(query: string): { hits: Hit[]; searching: boolean } {
  const projects = useProjects().data ?? [];
  const questions = useOpenQuestions().data ?? [];
  const workspaces = useWorkspaces().data ?? [];
  const enabled = query.trim() !== '';
  const tasks = useQueries({ queries: projects.map(({ id }) => ({ ...tasksOf(id), enabled })) });

  const named = projects.map((project) => ({
    title: project.name,
    where: ['Project', standingOf(project).label, project.proofHeadline]
      .filter(Boolean)
      .join(' · '),
    to: `/p/${project.id}`,
    more: project.prd?.title,
  }));
  if (!enabled) return { hits: named.slice(0, SHOWN), searching: false };

  const inside = projects.flatMap(({ id, name, prd }, index): Hit[] => [
    ...workspaces
      .filter(({ project, startedBy }) => project === id && startedBy === 'hand')
      .map((workspace) => ({
        title: workspace.name,
        where: `Workspace · ${name}`,
        to: workspaceAddress(id, workspace.id),
        more: workspace.branch,
      })),
    ...(tasks[index]?.data ?? []).map((task) => ({
      title: task.title,
      where: `Task · ${name}`,
      to: taskAddress(id, task.id),
      more: task.id,
    })),
    ...(prd?.requirements ?? []).map((requirement) => ({
      title: `${requirement.id} ${requirement.text}`,
      where: `Requirement · ${name}`,
      to: `/p/${id}/decisions?node=requirement:${requirement.id}`,
    })),
    ...questions
      .filter(({ project }) => project === id)
      .map((question) => ({
        title: wordsOf(question),
        where: `Question · ${name}`,
        to: `/p/${id}/chat`,
      })),
  ]);
  const hits = [...named, ...inside].filter((hit) =>
    matches(`${hit.title} ${hit.more ?? ''}`, query),
  );
  return { hits: hits.slice(0, SHOWN), searching: tasks.some(({ isLoading }) => isLoading) };
}
