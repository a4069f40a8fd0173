import { Pencil, Plus, Zap } from 'lucide-react';
import { useState } from 'react';
import { useWrite } from '../api/cache.ts';
import { api, at, result } from '../api/client.ts';
import type { QuickPrompt } from '../api/resources.ts';
import { useQuickPrompts } from '../api/workspaces.ts';
import { ConfirmButton, Dialog } from '../controls/dialog.tsx';
import { Field, type Fields, Form } from '../controls/form.tsx';
import { Loaded } from '../controls/states.tsx';

const read = (field: Fields) => ({ name: field('name'), text: field('text') });

function Editor({ prompt, onDone }: { prompt?: QuickPrompt; onDone?: () => void }) {
  const save = useWrite(
    (body: ReturnType<typeof read>) =>
      result(
        prompt
          ? api.PATCH('/api/quick-prompts/{prompt}', { ...at({ prompt: prompt.id }), body })
          : api.POST('/api/quick-prompts', { body }),
      ),
    onDone,
  );
  return (
    <Form
      write={save}
      read={read}
      submit={prompt ? 'Save' : 'Add'}
      then="clear"
      draft={`quick prompt.${prompt?.id ?? 'new'}`}
    >
      <Field label="Name">
        <input
          name="name"
          required
          maxLength={200}
          autoComplete="off"
          autoFocus={Boolean(prompt)}
          placeholder="Run the tests"
          defaultValue={prompt?.name}
        />
      </Field>
      <Field label="Instruction">
        <textarea
          name="text"
          required
          rows={2}
          placeholder="Run the tests, and mend whatever fails."
          defaultValue={prompt?.text}
        />
      </Field>
      {prompt && (
        <button type="button" className="link beside-submit" onClick={onDone}>
          Cancel
        </button>
      )}
    </Form>
  );
}

function Manager() {
  const [editing, setEditing] = useState<string>();
  const row = (prompt: QuickPrompt) =>
    prompt.id === editing ? (
      <li key={prompt.id}>
        <Editor prompt={prompt} onDone={() => setEditing(undefined)} />
      </li>
    ) : (
      <li key={prompt.id} className="row">
        <span className="grow">
          <strong>{prompt.name}</strong>
          <small className="two-lines">{prompt.text}</small>
        </span>
        <button onClick={() => setEditing(prompt.id)}>Edit</button>
        <ConfirmButton
          label="Delete"
          title={`Delete ${prompt.name}?`}
          act={() => result(api.DELETE('/api/quick-prompts/{prompt}', at({ prompt: prompt.id })))}
        >
          It goes from all of your projects.
        </ConfirmButton>
      </li>
    );
  return (
    <Loaded query={useQuickPrompts()}>
      {(prompts) => (
        <ul className="rows">
          {prompts.map(row)}
          <li hidden={prompts.some(({ id }) => id === editing)}>
            <Editor />
          </li>
        </ul>
      )}
    </Loaded>
  );
}

/** One click sends one. */
export function QuickPrompts({ send }: { send: (text: string) => void }) {
  const prompts = useQuickPrompts().data ?? [];
  const [managing, setManaging] = useState(false);
  return (
    <>
      <div className="quick-prompts" role="group" aria-label="Quick prompts">
        {prompts.map(({ id, name, text }) => (
          <button key={id} title={text} onClick={() => send(text)}>
            <Zap size={12} /> <span className="clip">{name}</span>
          </button>
        ))}
        <button className="manage" onClick={() => setManaging(true)}>
          {prompts.length > 0 ? <Pencil size={12} /> : <Plus size={12} />} Quick prompts
        </button>
      </div>
      {managing && (
        <Dialog title="Quick prompts" onClose={() => setManaging(false)}>
          <p className="muted">Saved instructions, one click away in all of your projects.</p>
          <Manager />
        </Dialog>
      )}
    </>
  );
}
