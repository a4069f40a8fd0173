import { useState } from 'react';
import { useNavigate } from 'react-router';
import { useWrite } from '../api/cache.ts';
import { api, result } from '../api/client.ts';
import { useAccount } from '../api/session.ts';
import { submitOnEnter } from '../chat/composer.tsx';
import { Dialog } from '../controls/dialog.tsx';
import { Choice, Field, type Fields, Form } from '../controls/form.tsx';
import { DELIVERIES, type Delivery } from '../settings/delivery.tsx';
import { SetUpNotice } from './set-up-notice.tsx';

/** Anything that is not plainly a URL goes as a path, and Bloom says what is wrong with it. */
export function repoAt(place: string) {
  const name = /([^/:]+?)(\.git)?\/*$/.exec(place)?.[1] ?? 'repo';
  return /^[\w+]+:\/\/|^[\w.-]+@[\w.-]+:/.test(place)
    ? { name, url: place }
    : { name, path: place };
}

const read = (field: Fields) => ({
  message: field('message'),
  name: field('name') || undefined,
  repos: field('repo') ? [repoAt(field('repo'))] : undefined,
  quick: field('quick') ? true : undefined,
  settings: field('deliver') ? { deliver: field('deliver') as Delivery } : undefined,
});

export function NewProject({ onClose }: { onClose: () => void }) {
  const navigate = useNavigate();
  const { operator } = useAccount();
  const [quick, setQuick] = useState(false);
  const start = useWrite(
    (body: ReturnType<typeof read>) => result(api.POST('/api/projects', { body })),
    ({ id, warnings }) => {
      onClose();
      return navigate(`/p/${id}/chat`, { state: warnings.join(' ') });
    },
  );
  return (
    <Dialog title="New project" onClose={onClose}>
      <SetUpNotice onLeave={onClose} />
      <Form write={start} draft="new project" read={read} submit="Start project">
        <Field label="What do you want built?">
          <textarea
            data-first
            name="message"
            required
            rows={4}
            placeholder="A command that exports our orders as CSV"
            onKeyDown={(event) => (event.metaKey || event.ctrlKey) && submitOnEnter(event)}
          />
        </Field>
        <div className="fields">
          <Field label="Name" hint="Optional. Taken from the idea.">
            <input name="name" maxLength={200} autoComplete="off" />
          </Field>
          <Field
            label="Repo"
            hint={`Optional. A git URL${operator ? ' or a full path' : ''}; or Bloom makes one.`}
          >
            <input name="repo" autoCapitalize="none" spellCheck={false} />
          </Field>
        </div>
        <label className="row">
          <input
            type="checkbox"
            name="quick"
            checked={quick}
            onChange={({ target }) => setQuick(target.checked)}
          />
          It is a small fix: one task, with no PRD
        </label>
        {!quick && (
          <Choice
            label="Work lands"
            name="deliver"
            value=""
            labels={{ '': 'As the settings say', ...DELIVERIES }}
          />
        )}
      </Form>
    </Dialog>
  );
}
