import { Check } from 'lucide-react';
import type { ReactNode } from 'react';
import { useWrite } from '../api/cache.ts';
import { useQuestions } from '../api/reads.ts';
import type { Task } from '../api/resources.ts';
import { sendAnswer } from '../api/writes.ts';
import { Badge, Failure } from '../controls/states.tsx';
import { useCurrentProject, useRights } from '../project/current.ts';
import { type Design, picturesOf, SurfacePicture, Surfaces, Wireframe } from './pictures.tsx';
import './studies.css';

type Study = Design['studies'][number];

/** The id of the task's sign-off, while it is open and this person may answer it. */
function useSignOff(task: Task): string | undefined {
  const { mayAct } = useRights(useCurrentProject());
  const question = useQuestions(task.project).data?.find(
    (each) => each.task === task.id && each.purpose === 'sign_off' && each.status === 'open',
  );
  return mayAct ? question?.id : undefined;
}

function Comparison({ task, design }: { task: Task; design: Design }) {
  const { studies, points, recommended, chosen, hash } = design;
  const signOff = useSignOff(task);
  const choose = useWrite(({ question, study }: { question: string; study: string }) =>
    sendAnswer({ project: task.project, id: question }, study),
  );

  const marked = ({ id }: Study) => (id === chosen ? 'chosen' : undefined);
  const row = (
    heading: string,
    cell: (study: Study) => ReactNode,
    key: string | number = heading,
  ) => (
    <tr key={key}>
      <th scope="row">{heading}</th>
      {studies.map((study) => (
        <td key={study.id} className={marked(study)}>
          {cell(study)}
        </td>
      ))}
    </tr>
  );
  const heading = (study: Study) => (
    <th key={study.id} scope="col" className={marked(study)}>
      <div className="row wrap">
        {study.id}: {study.name}
        {study.id === chosen && <Badge tone="good">Chosen</Badge>}
        {study.id === recommended && <Badge tone="busy">Recommended</Badge>}
      </div>
    </th>
  );
  const renders = ({ id }: Study) =>
    picturesOf(design, id).map((picture) => (
      <SurfacePicture key={picture.image.name} task={task} picture={picture} />
    ));
  const button = (question: string, study: string) => (
    <button
      className={study === recommended ? 'primary' : undefined}
      aria-busy={choose.isPending && choose.variables.study === study}
      onClick={() => choose.isPending || choose.mutate({ question, study })}
    >
      <Check size={15} /> Choose {study}
    </button>
  );

  return (
    <>
      <div className="studies" role="region" aria-label="Studies" tabIndex={0}>
        <table>
          <thead>
            <tr>
              <td />
              {studies.map(heading)}
            </tr>
          </thead>
          <tbody>
            {row('Wireframe', ({ id }) => (
              <Wireframe task={task} hash={hash} study={id} />
            ))}
            {studies.some(({ id }) => picturesOf(design, id).length > 0) && row('Render', renders)}
            {points.map((point, index) => row(point, ({ answers }) => answers[index], index))}
            {row('In full', ({ summary }) => summary)}
            {signOff && row('Sign off', ({ id }) => button(signOff, id))}
          </tbody>
        </table>
      </div>
      <Failure error={choose.error} />
    </>
  );
}

/** A design task's studies side by side, point by point. */
export function Studies({ task }: { task: Task }) {
  const { design } = task;
  if (!design) return null;
  return (
    <>
      <Comparison task={task} design={design} />
      <section>
        <h3>Why the Designer recommends {design.recommended}</h3>
        <p>{design.reason}</p>
      </section>
      <Surfaces task={task} design={design} />
    </>
  );
}
