import { useQuery } from '@tanstack/react-query';
import { Link } from 'react-router';
import { api, result } from '../api/client.ts';
import { everything } from '../api/reads.ts';
import type { Provenance } from '../api/resources.ts';
import { Loaded, Notice } from '../controls/states.tsx';
import { useCurrentProject } from '../project/current.ts';
import { reviewAddress } from '../review/address.ts';

export const useCommits = ({ nodes }: Provenance) =>
  useLanded(nodes.filter(({ type }) => type === 'commit').length);

/** The tasks' commits by their ids. Git has to be asked, so they are read again only when `landed` grows. */
export function useLanded(landed: number) {
  const { id } = useCurrentProject();
  return useQuery({
    queryKey: ['commits', id, landed],
    async queryFn() {
      const all = await everything(({ cursor }) => {
        const params = { path: { id }, query: { cursor: Number(cursor ?? 0) } };
        return result(api.GET('/api/projects/{id}/commits', { params }));
      });
      return new Map(all.map((each) => [each.commit, each]));
    },
    enabled: landed > 0,
  });
}

/** Its subject, and its body without the trailers by which Bloom knows its own commits. */
export function partsOf(message: string) {
  const [subject = '', ...rest] = message.replace(/^Bloom-\w+:.*(\n[ \t].*)*\n?/gm, '').split('\n');
  // Git's lines are wrapped for a terminal, which is wider than the card.
  return {
    subject,
    body: rest
      .join('\n')
      .replace(/(?<=^.{50,})\n(?=[^\s*-])/gm, ' ')
      .trim(),
  };
}

export function Commit({ graph, commit }: { graph: Provenance; commit: string }) {
  const { id } = useCurrentProject();
  return (
    <Loaded query={useCommits(graph)}>
      {(commits) => {
        const { message, repo } = commits.get(commit) ?? {};
        if (typeof message !== 'string' || repo === undefined)
          return <Notice tone="warn">The repo no longer has this commit.</Notice>;
        const { subject, body } = partsOf(message);
        return (
          <div className="stack tight">
            <strong>{subject}</strong>
            {body && <p className="commit-body">{body}</p>}
            <Link to={reviewAddress(id, { commit, repo })}>Open its diff</Link>
          </div>
        );
      }}
    </Loaded>
  );
}
