import { use } from 'react';
import { Link } from 'react-router';
import { useWrite } from '../api/cache.ts';
import { useOpenQuestions } from '../api/reads.ts';
import type { Question } from '../api/resources.ts';
import { sendAnswer } from '../api/writes.ts';
import { Disclosure } from '../controls/fold.tsx';
import { Sentence } from '../controls/markdown.tsx';
import { Failure, Notice } from '../controls/states.tsx';
import { CurrentProject, useRights } from '../project/current.ts';
import './steps.css';

/** The question that a project asks when a model's provider refuses its key. */
export const useRefusedKey = (project: string | undefined) =>
  useOpenQuestions().data?.find(
    (open) => open.project === project && open.purpose === 'credential',
  );

export function RefusedKey({ question: { id, project, text } }: { question: Question }) {
  const { mayAct, mayManage } = useRights(use(CurrentProject) ?? undefined);
  const retry = useWrite(() => sendAnswer({ project, id }, 'retry'));
  return (
    <Notice tone="bad">
      <div className="row wrap setback">
        <strong className="grow">
          The model’s key is missing or was refused, so work has stopped.
        </strong>
        {mayManage && <Link to={`/p/${project}/credentials`}>Store a key</Link>}
        {mayAct && (
          <button aria-busy={retry.isPending} onClick={() => retry.isPending || retry.mutate()}>
            Try again
          </button>
        )}
      </div>
      <Disclosure summary="Details">
        <Sentence text={text.split('\n\n', 1)[0] ?? ''} />
      </Disclosure>
      <Failure error={retry.error} />
    </Notice>
  );
}
