import type { Topic } from '@bloom/contracts';
import { findTask } from '../../work/tasks/state.ts';
import type { ProjectState } from '../state.ts';

export interface NamedLink {
  name: string;
  url: string;
}

/** Where a topic is on the repo's forge. A task has its pull request or, failing that, its issue. */
export function forgeLinks(state: ProjectState, topic: Topic | undefined): NamedLink[] {
  if (topic?.kind === 'milestone') {
    // Its page lists only open issues unless it is asked, and one that is told of has none.
    return state.github.milestones
      .filter(({ milestone }) => milestone === topic.milestone)
      .map(({ link }) => ({ name: 'Issues', url: `${link.url}?closed=1` }));
  }
  const { pull, issue } = (topic?.kind === 'task' && findTask(state, topic.task)) || {};
  if (pull && pull.state !== 'closed') return [{ name: 'Pull request', url: pull.url }];
  return issue ? [{ name: 'Issue', url: issue.url }] : [];
}

function pageOf(topic: Topic | undefined): string {
  switch (topic?.kind) {
    case 'task':
      return `details?task=${encodeURIComponent(topic.task)}`;
    case 'workspace':
      return `w/${encodeURIComponent(topic.workspace)}`;
    case 'milestone':
    case 'plan':
      return 'details';
    case 'decision':
      return 'decisions';
    case 'report':
      return 'report';
    case undefined:
      return 'chat';
  }
}

/** The dashboard's page for a topic. With none, it is the conversation, which holds every message. */
export const dashboardPath = (project: string, topic?: Topic) => `/p/${project}/${pageOf(topic)}`;
