import { Check } from 'lucide-react';
import { useState } from 'react';
import { useWrite } from '../api/cache.ts';
import { api, at, result } from '../api/client.ts';
import type { Question } from '../api/resources.ts';
import { Form } from '../controls/form.tsx';
import { Failure } from '../controls/states.tsx';
import { PermissionForm } from './permission-form.tsx';

const TYPES: Record<Question['type'], string> = {
  approval: 'Approval',
  permission: 'Permission',
  choice: 'Choice',
  yes_no: 'Question',
  open: 'Question',
};

const PURPOSES: Record<string, string> = {
  proposal: 'Change of plan',
  change: 'Change to merge',
  decision: 'Decision',
  confirm: 'Confirmation',
};

export const kindOf = ({ type, purpose }: Question) => PURPOSES[purpose] ?? TYPES[type];

/** Named only where it is an agent, whose words must not pass for Bloom's own. */
export const Asker = ({ question: { askedBy } }: { question: Question }) =>
  askedBy !== 'bloom' && askedBy !== 'product-owner' && <small>asked by {askedBy}</small>;

const capitalised = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

/** An answer names its question, so it can never be taken for the answer to a later one. */
export function AnswerForm({ question }: { question: Question }) {
  const { id, project, type, purpose, choices } = question;
  const [explaining, setExplaining] = useState(false);
  const answer = useWrite((text: string) =>
    result(
      api.POST('/api/projects/{id}/questions/{question}/answer', {
        ...at({ id: project, question: id }),
        body: { text },
      }),
    ),
  );

  if (purpose === 'session_permission') {
    return <PermissionForm rules={question.rules} answer={answer} />;
  }
  if (type === 'open' || explaining) {
    const label = explaining ? 'What should change?' : 'Your answer';
    const worded = (text: string) => (explaining ? `No. ${text}`.trim() : text);
    return (
      <Form
        write={answer}
        read={(field) => worded(field('text'))}
        submit={explaining ? 'Send back' : 'Answer'}
      >
        <textarea
          name="text"
          aria-label={label}
          placeholder={explaining ? `${label} Leave it empty for a plain no.` : label}
          rows={2}
          required={!explaining}
          autoFocus={explaining}
        />
        {explaining && (
          <button type="button" className="link beside-submit" onClick={() => setExplaining(false)}>
            Back
          </button>
        )}
      </Form>
    );
  }

  const choose = (choice: string, label: string, first: boolean) => (
    <button
      key={choice}
      className={first ? 'primary' : undefined}
      aria-busy={answer.isPending && answer.variables === choice}
      onClick={() => answer.isPending || answer.mutate(choice)}
    >
      {first && <Check size={15} />} {label}
    </button>
  );
  return (
    <div className="stack">
      <div className="row wrap">
        {type === 'approval' ? (
          <>
            {choose('yes', 'Approve', true)}
            {purpose === 'decision' || purpose === 'confirm' ? (
              choose('no', 'Decline', false)
            ) : (
              <button onClick={() => setExplaining(true)}>Ask for changes or decline</button>
            )}
          </>
        ) : (
          choices.map((choice, index) =>
            choose(choice, capitalised(choice), index === 0 && type !== 'choice'),
          )
        )}
      </div>
      <Failure error={answer.error} />
    </div>
  );
}
