import { Brain } from 'lucide-react';
import { useWrite } from '../api/cache.ts';
import { api, at, removal, result } from '../api/client.ts';
import { useMemory } from '../api/reads.ts';
import { Card } from '../controls/card.tsx';
import { ConfirmButton } from '../controls/dialog.tsx';
import { Field, Form } from '../controls/form.tsx';
import { Badge, Empty, Failure, Loaded } from '../controls/states.tsx';
import { Time } from '../controls/time.tsx';
import { useCurrentProject } from '../project/current.ts';

type RepoMemory = NonNullable<ReturnType<typeof useMemory>['data']>['items'][number];
type Entry = RepoMemory['entries'][number];

const KINDS = { lesson: 'Lesson', commands: 'Passed', prd: 'PRD' };

function Content({ entry }: { entry: Entry }) {
  if (entry.kind === 'lesson') return entry.text;
  if (entry.kind === 'prd') return `${entry.title} (${entry.path})`;
  const { subfolder, setup, verify } = entry;
  return (
    <>
      {setup && (
        <>
          <code>{setup}</code>, then{' '}
        </>
      )}
      <code>{verify}</code>
      {subfolder && ` for ${subfolder}`}
    </>
  );
}

function Row({ entry }: { entry: Entry }) {
  const path = at({ entry: entry.id });
  const accept = useWrite(() =>
    result(api.POST('/api/memory/{entry}/accept', { ...path, body: {} })),
  );
  const isSuggested = entry.kind === 'lesson' && entry.status === 'suggested';
  return (
    <li className="row wrap">
      <Badge>{isSuggested ? 'Suggested' : KINDS[entry.kind]}</Badge>
      <span className="grow">
        <Content entry={entry} />
        <small className="block">
          {entry.source.description}, <Time at={entry.at} />
        </small>
      </span>
      {isSuggested && (
        <button aria-busy={accept.isPending} onClick={() => accept.mutate()}>
          Accept
        </button>
      )}
      <ConfirmButton
        label="Remove"
        title="Remove this from the memory?"
        act={() => removal(api.DELETE('/api/memory/{entry}', path))}
      >
        No project on this repo is given it any more.
      </ConfirmButton>
      <Failure error={accept.error} />
    </li>
  );
}

function OfRepo({ memory: { repo, name, entries } }: { memory: RepoMemory }) {
  const { id: project } = useCurrentProject();
  const add = useWrite((text: string) =>
    result(api.POST('/api/memory', { body: { project, repo, text } })),
  );
  return (
    <Card
      title={`Memory of ${name}`}
      about="Kept across your projects on this repo. A suggested lesson binds nobody until you accept it."
    >
      {entries.length > 0 && (
        <ul className="rows">
          {entries.map((entry) => (
            <Row key={entry.id} entry={entry} />
          ))}
        </ul>
      )}
      <Form
        write={add}
        read={(field) => field('text')}
        submit="Add lesson"
        then="clear"
        draft={`lesson.${project}.${repo}`}
      >
        <Field label="New lesson">
          <input name="text" required autoComplete="off" placeholder="Keep money in whole cents." />
        </Field>
      </Form>
    </Card>
  );
}

/** For the project's owner alone, whose memory it is. */
export function Memory() {
  return (
    <Loaded query={useMemory(useCurrentProject().id)}>
      {({ items }) =>
        items.length === 0 ? (
          <Empty icon={Brain} title="There is no memory yet">
            It begins once Bloom has opened a repo of this project.
          </Empty>
        ) : (
          items.map((memory) => <OfRepo key={memory.repo} memory={memory} />)
        )
      }
    </Loaded>
  );
}
