import { Check } from 'lucide-react';
import { useWrite } from '../api/cache.ts';
import { useProjects } from '../api/reads.ts';
import type { Question } from '../api/resources.ts';
import { sendAnswer } from '../api/writes.ts';
import { submitOnEnter } from '../chat/composer.tsx';
import { ConfirmButton } from '../controls/dialog.tsx';
import { Form } from '../controls/form.tsx';
import { useKept } from '../controls/kept.ts';
import { Failure } from '../controls/states.tsx';
import { useRights } from '../project/current.ts';
import { useUnsentWarning } from '../review/use-comments.ts';
import { Dependents } from '../tasks/dependents.tsx';
import { TryOffer } from '../workspaces/try-it.tsx';
import { AnswerGuard } from './answer-guard.tsx';
import { type Choice, choicesOf } from './choices.ts';
import { PermissionForm } from './permission-form.tsx';
import { DiffLink, keyWanted, NewKey, ToDo } from './remedies.tsx';

interface Props {
  question: Question;
  /** The diff is on show already, and changes are asked for in its review. */
  besideDiff?: boolean;
}

function Answers({ question, besideDiff, isOwner }: Props & { isOwner: boolean }) {
  const { id, project, type, purpose, task } = question;
  const [writingFor, setWritingFor] = useKept(`writing.${id}`, '');
  const send = (text: string) => sendAnswer(question, text);
  const answer = useWrite(send);
  const unsent = useUnsentWarning(`${project}.task.${task}`);
  const lands = ({ choice }: Choice) =>
    ['sign_off yes', 'stuck accept', 'blocked done'].includes(`${purpose} ${choice}`);
  const choices = choicesOf(question, isOwner)
    .filter(({ words }) => !besideDiff || !words)
    .map((each) => (unsent && lands(each) ? { ...each, warning: unsent } : each));
  const writing = choices.find(({ choice, words }) => words && choice === writingFor);

  if (purpose === 'session_permission')
    return <PermissionForm question={question} answer={answer} />;
  if (type === 'open' || writing) {
    const { label = 'Your answer', submit = 'Answer' } = writing?.words ?? {};
    const worded = (text: string) => (writing ? `${writing.choice}: ${text}` : text);
    return (
      <Form
        write={answer}
        draft={`answer.${id}`}
        // Blank words would leave a bare "no", which declines.
        read={(field) => field('text') && worded(field('text'))}
        submit={submit}
      >
        <textarea
          name="text"
          aria-label={label}
          placeholder={label}
          rows={2}
          required
          autoFocus={Boolean(writing)}
          onKeyDown={(event) => (event.metaKey || event.ctrlKey) && submitOnEnter(event)}
        />
        {writing && (
          <button type="button" className="link beside-submit" onClick={() => setWritingFor('')}>
            Back
          </button>
        )}
      </Form>
    );
  }

  function buttonOf({ choice, label, words, warning }: Choice, index: number) {
    if (warning) {
      return (
        <ConfirmButton key={label} label={label} title={`${label}?`} act={() => send(choice)}>
          {warning} {task && choice === 'cancel' && <Dependents project={project} task={task} />}
        </ConfirmButton>
      );
    }
    const isPrimary = index === 0 && type !== 'choice' && choice === question.choices[0];
    return (
      <button
        key={label}
        className={isPrimary ? 'primary' : undefined}
        aria-busy={answer.isPending && answer.variables === choice && !words}
        onClick={() => (words ? setWritingFor(choice) : answer.isPending || answer.mutate(choice))}
      >
        {isPrimary && <Check size={15} />} {label}
      </button>
    );
  }

  const key = isOwner ? keyWanted(question) : undefined;
  return (
    <div className="stack">
      <div className="row wrap">
        {choices.map(buttonOf)}
        {!besideDiff && <DiffLink question={question} />}
        {purpose === 'sign_off' && task && <TryOffer project={project} task={task} />}
      </div>
      <Failure error={answer.error} />
      {key && <NewKey project={project} name={key} retry={() => send('retry')} />}
    </div>
  );
}

/** Offers only what this person may answer. */
export function AnswerForm(props: Props) {
  const { question } = props;
  const project = useProjects().data?.find(({ id }) => id === question.project);
  const { mayManage } = useRights(project);
  if (!project) return null;
  if (question.forOwner && !mayManage)
    return <small>Only the project’s owner can answer this.</small>;
  return (
    <AnswerGuard key={question.id}>
      {question.type === 'todo' ? (
        <ToDo question={question} isOwner={mayManage} />
      ) : (
        <Answers {...props} isOwner={mayManage} />
      )}
    </AnswerGuard>
  );
}
