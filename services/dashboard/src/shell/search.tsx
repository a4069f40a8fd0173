import { useQueries } from '@tanstack/react-query';
import { SearchX } from 'lucide-react';
import { useDeferredValue, useId, useState } from 'react';
import { useNavigate } from 'react-router';
import { tasksOf, useOpenQuestions, useProjects } from '../api/reads.ts';
import { useWorkspaces } from '../api/workspaces.ts';
import { Dialog } from '../controls/dialog.tsx';
import { Empty, Loading } from '../controls/states.tsx';
import { matches } from '../controls/wording.ts';
import { standingOf } from '../project/standing.ts';
import { taskAddress } from '../tasks/task-link.tsx';
import { workspaceAddress } from '../workspaces/standing.ts';

const SHOWN = 30;

interface Hit {
  title: string;
  where: string;
  to: string;
  /** Searched, but not shown. */
  more?: string;
}

/** Projects alone until something is typed, so that opening the box reads nothing new. */
function useHits(query: string): { hits: Hit[]; searching: boolean } {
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
    ...questions
      .filter(({ project }) => project === id)
      .map(({ text }) => ({ title: text, where: `Question · ${name}`, to: `/p/${id}/chat` })),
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
  ]);
  const hits = [...named, ...inside].filter((hit) =>
    matches(`${hit.title} ${hit.more ?? ''}`, query),
  );
  return { hits: hits.slice(0, SHOWN), searching: tasks.some(({ isLoading }) => isLoading) };
}

export function Search({ onClose }: { onClose: () => void }) {
  const [query, setQuery] = useState('');
  const [cursor, setCursor] = useState(0);
  const { hits, searching } = useHits(useDeferredValue(query));
  const navigate = useNavigate();
  const list = useId();

  function go(hit: Hit | undefined) {
    if (!hit) return;
    onClose();
    void navigate(hit.to);
  }

  function move(by: number) {
    const next = Math.max(0, Math.min(hits.length - 1, cursor + by));
    setCursor(next);
    document.getElementById(`${list}-${next}`)?.scrollIntoView({ block: 'nearest' });
  }

  return (
    <Dialog title="Search" onClose={onClose}>
      <input
        data-first
        role="combobox"
        aria-label="Search"
        aria-expanded={hits.length > 0}
        aria-controls={list}
        aria-activedescendant={hits[cursor] && `${list}-${cursor}`}
        placeholder="Projects, tasks, requirements and open questions"
        value={query}
        onChange={({ target }) => {
          setQuery(target.value);
          setCursor(0);
        }}
        onKeyDown={(event) => {
          if (event.key === 'Enter') go(hits[cursor]);
          else if (event.key === 'ArrowDown') move(1);
          else if (event.key === 'ArrowUp') move(-1);
          else return;
          event.preventDefault();
        }}
      />
      <div id={list} role="listbox" aria-label="Results" className="hits" hidden={!hits.length}>
        {hits.map((hit, index) => (
          <div
            key={index}
            id={`${list}-${index}`}
            role="option"
            aria-selected={index === cursor}
            onClick={() => go(hit)}
          >
            <span className="clip">{hit.title}</span>
            <small>{hit.where}</small>
          </div>
        ))}
      </div>
      {hits.length === 0 &&
        (searching ? <Loading /> : <Empty icon={SearchX} title="Nothing matches" />)}
    </Dialog>
  );
}
