import type { UseMutationResult } from '@tanstack/react-query';
import { Check } from 'lucide-react';
import { useState } from 'react';
import type { Question } from '../api/resources.ts';
import { Form } from '../controls/form.tsx';
import { useKept } from '../controls/kept.ts';
import { Failure } from '../controls/states.tsx';

interface Props {
  question: Question;
  answer: UseMutationResult<unknown, Error, string>;
}

/** A session's request: allowed once, allowed by a rule from now on, or denied with advice. */
export function PermissionForm({ question: { id, rules }, answer }: Props) {
  const [rule, setRule] = useState(rules[0]);
  const [advising, setAdvising] = useKept(`denying.${id}`, false);
  const giving = (text: string) => ({
    'aria-busy': answer.isPending && answer.variables === text,
    onClick: () => answer.isPending || answer.mutate(text),
  });

  if (advising) {
    const label = 'What should the agent do instead?';
    return (
      <Form
        write={answer}
        draft={`answer.${id}`}
        read={(field) => `deny: ${field('text')}`}
        submit="Deny"
      >
        <textarea name="text" aria-label={label} placeholder={label} rows={2} required autoFocus />
        <button type="button" className="link beside-submit" onClick={() => setAdvising(false)}>
          Back
        </button>
      </Form>
    );
  }
  return (
    <div className="stack">
      <div className="row wrap">
        <button className="primary" {...giving('allow')}>
          <Check size={15} /> Allow once
        </button>
        <button {...giving('deny')}>Deny</button>
        <button className="link" onClick={() => setAdvising(true)}>
          Deny and say why
        </button>
      </div>
      {rule !== undefined && (
        <div className="row wrap rule">
          <select aria-label="Rule" value={rule} onChange={({ target }) => setRule(target.value)}>
            {rules.map((each) => (
              <option key={each} value={each}>
                {each}
              </option>
            ))}
          </select>
          <button {...giving(`always: ${rule}`)}>Always allow in this session</button>
        </div>
      )}
      <Failure error={answer.error} />
    </div>
  );
}
