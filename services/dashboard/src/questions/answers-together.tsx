import { useWrite } from '../api/cache.ts';
import { api, at, result } from '../api/client.ts';
import type { Question } from '../api/resources.ts';
import { Form } from '../controls/form.tsx';
import { useKept } from '../controls/kept.ts';
import { AnswerGuard } from './answer-guard.tsx';
import { QuestionText } from './question-text.tsx';

/** The same for the questions that one agent has asked in one task or session. */
export const askerOf = ({ byAgent, purpose, project, task, session, askedBy }: Question) =>
  byAgent && purpose === 'asked' ? [project, task, session, askedBy].join(' ') : undefined;

/** The index of a choice. `OTHER` is none of them. */
type Given = Record<string, { chosen?: number; words?: string }>;
const OTHER = -1;

/** Several questions of one agent, which it gets the answers to at once. */
export function AnswersTogether({ questions }: { questions: [Question, ...Question[]] }) {
  const { project: id } = questions[0];
  const [given, setGiven] = useKept<Given>(`answers.${askerOf(questions[0])}`, {});
  const give = (question: string, part: Given[string]) =>
    setGiven((now) => ({ ...now, [question]: { ...now[question], ...part } }));
  const answers = questions.map(({ id: question, type, choices }) => {
    const { chosen = OTHER, words = '' } = given[question] ?? {};
    return { question, text: choices[chosen] ?? (type === 'open' ? words : `other: ${words}`) };
  });
  const send = useWrite(
    () => result(api.POST('/api/projects/{id}/answers', { ...at({ id }), body: { answers } })),
    () => setGiven({}),
  );

  function fieldsOf(question: Question, index: number) {
    const { chosen, words = '' } = given[question.id] ?? {};
    const options = question.choices.map((choice, at): [number, string] => [at, choice]);
    if (question.type === 'choice') options.push([OTHER, 'Other']);
    return (
      <li key={question.id}>
        <fieldset className="stack tight" aria-label={`Question ${index + 1}`}>
          <QuestionText question={question} />
          <div className="row wrap options">
            {options.map(([at, label]) => (
              <label key={at} className="row">
                <input
                  type="radio"
                  name={question.id}
                  required
                  checked={chosen === at}
                  onChange={() => give(question.id, { chosen: at })}
                />
                {label}
              </label>
            ))}
          </div>
          {(question.type === 'open' || chosen === OTHER) && (
            <textarea
              aria-label="Your answer"
              placeholder="Your answer"
              rows={2}
              required
              value={words}
              onChange={({ target }) => give(question.id, { words: target.value })}
            />
          )}
        </fieldset>
      </li>
    );
  }

  return (
    <AnswerGuard>
      <Form write={send} read={() => undefined} submit={`Send ${questions.length} answers`}>
        <ol className="rows">{questions.map(fieldsOf)}</ol>
      </Form>
    </AnswerGuard>
  );
}
