import { Check } from 'lucide-react';
import { useState } from 'react';
import { useWrite } from '../api/cache.ts';
import { api, at, result } from '../api/client.ts';
import type { Question } from '../api/resources.ts';
import { Form } from '../controls/form.tsx';
import { Failure } from '../controls/states.tsx';
import { TryOffer } from '../workspaces/try-it.tsx';
import { PermissionForm } from './permission-form.tsx';

const TYPES: Record<Question['type'], string> = {
  approval: 'Approval',
  permission: 'Permission',
  choice: 'Choice',
  yes_no: 'Question',
  open: 'Question',
  todo: 'To do',
};

const PURPOSES: Record<string, string> = {
  proposal: 'Change of plan',
  change: 'Change to merge',
  decision: 'Decision',
  confirm: 'Confirmation',
  blocked: 'Blocked',
  hosts: 'Network access',
  failed: 'Failing requirement',
  rewording: 'Change of requirement',
};

export const kindOf = ({ type, purpose }: Question) => PURPOSES[purpose] ?? TYPES[type];

/** Named only where it is an agent, whose words must not pass for Bloom's own. */
export const Asker = ({ question: { askedBy } }: { question: Question }) =>
  askedBy !== 'bloom' && askedBy !== 'product-owner' && <small>asked by {askedBy}</small>;

const capitalised = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

/** A choice that can be given with words after it, as in "no: drop R3". That needs no model to read. */
interface WithWords {
  choice: string;
  opener: string;
  label: string;
  submit: string;
}

const CHANGES = {
  choice: 'no',
  opener: 'Ask for changes',
  label: 'What should change?',
  submit: 'Send back',
};
const ADVICE = 'What should the agent know?';

function withWords({ type, purpose }: Question): WithWords | undefined {
  if (purpose === 'stuck' || purpose === 'blocked')
    return { choice: 'retry', opener: 'Retry with advice', label: ADVICE, submit: 'Retry' };
  if (purpose === 'red_base')
    return { choice: 'fix', opener: 'Fix with advice', label: ADVICE, submit: 'Fix' };
  if (purpose === 'failed')
    return { choice: 'go on', opener: 'Go on with advice', label: ADVICE, submit: 'Go on' };
  if (type === 'approval' && purpose !== 'confirm' && purpose !== 'adoption') return CHANGES;
}

/** Any other choice is one of a design's studies. */
const APPROVALS: Record<string, string> = {
  yes: 'Approve',
  no: 'Decline',
  feature: 'Approve, and land as one change',
  tasks: 'Approve, and land task by task',
  PRD: 'Write a PRD instead',
};

/** Each button's answer and label. */
function buttonsOf({ type, purpose, choices }: Question): [string, string][] {
  if (type !== 'approval') return choices.map((choice) => [choice, capitalised(choice)]);
  // A no to a sign-off declines nothing: Bloom would only ask what should change.
  const offered = choices.filter((choice) => choice !== 'no' || purpose !== 'sign_off');
  return offered.map((choice) => [choice, APPROVALS[choice] ?? `Approve ${choice}`]);
}

/** An answer names its question, so it can never be taken for the answer to a later one. */
export function AnswerForm({ question }: { question: Question }) {
  const { id, project, type, purpose } = question;
  const [writing, setWriting] = useState<WithWords>();
  const answer = useWrite((text: string) =>
    result(
      api.POST('/api/projects/{id}/questions/{question}/answer', {
        ...at({ id: project, question: id }),
        body: { text },
      }),
    ),
  );

  if (type === 'todo') return <small>This needs no answer. Bloom goes on once it is done.</small>;
  if (purpose === 'session_permission') {
    return <PermissionForm rules={question.rules} answer={answer} />;
  }
  if (type === 'open' || writing) {
    const label = writing?.label ?? 'Your answer';
    const worded = (text: string) => (writing ? `${writing.choice}: ${text}` : text);
    return (
      <Form
        write={answer}
        // Blank words would leave a bare "no", which declines.
        read={(field) => field('text').trim() && worded(field('text'))}
        submit={writing?.submit ?? 'Answer'}
      >
        <textarea
          name="text"
          aria-label={label}
          placeholder={label}
          rows={2}
          required
          autoFocus={Boolean(writing)}
        />
        {writing && (
          <button
            type="button"
            className="link beside-submit"
            onClick={() => setWriting(undefined)}
          >
            Back
          </button>
        )}
      </Form>
    );
  }

  const worded = withWords(question);
  return (
    <div className="stack">
      <div className="row wrap">
        {buttonsOf(question).map(([choice, label], index) => {
          const isPrimary = index === 0 && type !== 'choice';
          return (
            <button
              key={choice}
              className={isPrimary ? 'primary' : undefined}
              aria-busy={answer.isPending && answer.variables === choice}
              onClick={() => answer.isPending || answer.mutate(choice)}
            >
              {isPrimary && <Check size={15} />} {label}
            </button>
          );
        })}
        {worded && <button onClick={() => setWriting(worded)}>{worded.opener}</button>}
        {purpose === 'sign_off' && question.task && (
          <TryOffer project={project} task={question.task} />
        )}
      </div>
      <Failure error={answer.error} />
    </div>
  );
}
