// What a card offers beside its answers, so that it can be finished where it stands.
import { Check } from 'lucide-react';
import { useWrite } from '../api/cache.ts';
import { api, at, result } from '../api/client.ts';
import { useTask } from '../api/reads.ts';
import type { Question } from '../api/resources.ts';
import { Field, Form } from '../controls/form.tsx';
import { Failure } from '../controls/states.tsx';
import { reviewAddress } from '../review/address.ts';
import { ReviewLink } from '../review/review-link.tsx';
import { workspaceAddress } from '../workspaces/standing.ts';

function TaskDiffLink({ project, task }: { project: string; task: string }) {
  const { base, head } = useTask(project, task).data?.work ?? {};
  return base !== head && <ReviewLink to={reviewAddress(project, { task })} />;
}

/** The way to the change that a question is about, if it is about one. */
export function DiffLink({
  question: { project, purpose, task, workspace },
}: {
  question: Question;
}) {
  if (purpose === 'change' && workspace)
    return <ReviewLink to={`${workspaceAddress(project, workspace)}?review=open`} />;
  const isOfWork = ['sign_off', 'sign_off_reason', 'stuck', 'blocked'].includes(purpose);
  return isOfWork && task && <TaskDiffLink project={project} task={task} />;
}

/** A to-do goes once it is done. Only of a person's own task can Bloom not tell that by itself. */
export function ToDo({ question, isOwner }: { question: Question; isOwner: boolean }) {
  const task = /run `bloom done (\S+)`\.$/.exec(question.text)?.[1] ?? '';
  const finish = useWrite(() =>
    result(
      api.POST('/api/projects/{id}/tasks/{task}/done', {
        ...at({ id: question.project, task }),
        body: {},
      }),
    ),
  );
  if (!task || !isOwner) return <small>This needs no answer. Bloom goes on once it is done.</small>;
  return (
    <div className="row wrap">
      <button aria-busy={finish.isPending} onClick={() => finish.isPending || finish.mutate()}>
        <Check size={15} /> It is done
      </button>
      <Failure error={finish.error} />
    </div>
  );
}

/** The stored credential whose renewal may mend what a question reports. */
export function keyWanted({ purpose, text }: Question): string | undefined {
  if (purpose === 'github') return 'GITHUB_TOKEN';
  return purpose === 'credential' && /^(anthropic|claude-code) /.test(text)
    ? 'ANTHROPIC_API_KEY'
    : undefined;
}

/** Replaces the project's own key if it has one, and else the account's. */
export function NewKey(props: { project: string; name: string; retry: () => Promise<unknown> }) {
  const { project: id, name } = props;
  const store = useWrite(async (value: string) => {
    const { items } = await result(api.GET('/api/projects/{id}/credentials', at({ id })));
    const body = { value };
    await result(
      items.some((each) => each.name === name && each.scope === 'project')
        ? api.PUT('/api/projects/{id}/credentials/{name}', { ...at({ id, name }), body })
        : api.PUT('/api/credentials/{name}', { ...at({ name }), body }),
    );
    return props.retry();
  });
  return (
    <Form write={store} read={(field) => field('value')} submit="Store and retry">
      <Field
        label={name === 'GITHUB_TOKEN' ? 'A new GitHub token' : 'A new Anthropic key'}
        hint="It is encrypted, and replaces the one in Credentials."
      >
        <input name="value" type="password" required autoComplete="off" />
      </Field>
    </Form>
  );
}
