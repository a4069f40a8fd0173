import type { Topic } from '@bloom/contracts';
import { dashboardPath, forgeLinks, type ProjectState } from '@bloom/domain';
import { isLoopback } from '@bloom/network';
import type { Environment } from '@bloom/settings';
import { literal } from './text/spans.ts';

type Addressed = Pick<Environment, 'BLOOM_PUBLIC_URL'>;

const line = ({ name, url }: { name: string; url: string }) => `${name}: ${literal(url)}`;

/**
 * A line of Markdown, or nothing where Bloom has no address that another device could open. It
 * signs nobody in, since a whole group may read it.
 */
export function dashboardLink({ BLOOM_PUBLIC_URL }: Addressed, project: string, topic?: Topic) {
  if (!BLOOM_PUBLIC_URL || isLoopback(BLOOM_PUBLIC_URL)) return '';
  const url = new URL(BLOOM_PUBLIC_URL).origin + dashboardPath(project, topic);
  return line({ name: 'Dashboard', url });
}

/** Where to read more, as lines of Markdown. */
export const linksTo = (env: Addressed, project: ProjectState, topic?: Topic) =>
  [...forgeLinks(project, topic).map(line), dashboardLink(env, project.id, topic)]
    .filter(Boolean)
    .join('\n');

/** A line of progress stays one line, and has no link to the dashboard. */
export const withBareLink = (text: string, project: ProjectState, topic?: Topic) =>
  [text, ...forgeLinks(project, topic).map(({ url }) => literal(url))].join(' ');
