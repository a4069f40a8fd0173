import { useQuery } from '@tanstack/react-query';
import { Link } from 'react-router';
import { api, result } from '../api/client.ts';
import { Markdown } from '../controls/markdown.tsx';
import { Notice } from '../controls/states.tsx';

/** What stands between this Bloom and a first project. Nothing, once it is set up. */
export function SetUpNotice({ onLeave }: { onLeave?: () => void }) {
  const { data } = useQuery({
    queryKey: ['readiness'],
    queryFn: () => result(api.GET('/api/readiness')),
  });
  if (!data?.problems.length) return null;
  const problems = data.problems.map((problem) => <Markdown key={problem} text={problem} />);
  const needsKey =
    !data.provider || data.problems.every((text) => text.includes('ANTHROPIC_API_KEY'));
  return (
    <Notice tone="warn">
      <div className="stack tight">
        <strong>{data.provider ? 'The default agent is not ready' : 'No model is set up'}</strong>
        {!needsKey ? (
          problems
        ) : (
          <>
            <p>
              To {data.provider ? 'use it' : 'start a project'}, store{' '}
              <code>ANTHROPIC_API_KEY</code> in{' '}
              <Link to="/credentials" onClick={onLeave}>
                Credentials
              </Link>
              .
            </p>
            <details>
              <summary>Other ways</summary>
              <div className="stack tight">{problems}</div>
            </details>
          </>
        )}
      </div>
    </Notice>
  );
}
