import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { refresh, useWrite } from '../api/cache.ts';
import { api, ApiError, at, result } from '../api/client.ts';
import { Card, Facts } from '../controls/card.tsx';
import { Dialog } from '../controls/dialog.tsx';
import { Form } from '../controls/form.tsx';
import { useKept } from '../controls/kept.ts';
import { Sentence } from '../controls/markdown.tsx';
import { Notice } from '../controls/states.tsx';
import { useCurrentProject, useRights } from '../project/current.ts';
import {
  afterSaving,
  discarded,
  editOf,
  type Edits,
  insisted,
  interruptionBy,
  isOvertaken,
  nameOf,
  requestFor,
  typed,
} from './edits.ts';
import type { SettingField } from './fields.tsx';

interface Props {
  /** It also names what is typed here, so each card of a project has its own. */
  title: string;
  about?: ReactNode;
  fields: SettingField[];
  /** Not even the owner may change them. */
  fixed?: boolean;
  /** Shown above the fields. */
  children?: ReactNode;
}

function Editing({ title, fields }: Props) {
  const project = useCurrentProject();
  const { id } = project;
  const [asking, setAsking] = useState<string>();
  const [edits, setEdits] = useKept<Edits>(`settings.${id}.${title}`, {});
  const readAgain = () => refresh(([kind, of]) => kind === 'project' && of === id);
  const save = useWrite(async (sent: Edits) => {
    const body = requestFor(fields, sent);
    try {
      const saved = await result(api.PATCH('/api/projects/{id}/settings', { ...at({ id }), body }));
      await readAgain();
      setEdits((now) => afterSaving(sent, now));
      setAsking(undefined);
      return saved;
    } catch (error) {
      // The page had not yet heard of someone else's change, and now shows it.
      if (error instanceof ApiError && error.status === 409) {
        await readAgain();
        setAsking(undefined);
      }
      throw error;
    }
  });
  const interruption = interruptionBy(requestFor(fields, edits), project);
  const ask = useMutation<unknown, Error, Edits>({
    mutationFn: () => Promise.resolve(setAsking(interruption)),
  });
  const isEdited = fields.some((field) => editOf(field, edits));
  const overtaken = save.isPending ? [] : fields.filter((field) => isOvertaken(field, edits));
  function choose(next: Edits) {
    setEdits(next);
    save.reset();
  }

  return (
    <>
      <Form
        write={interruption ? ask : save}
        read={() => edits}
        submit="Save"
        then={isEdited ? undefined : 'confirm'}
        disabled={!isEdited || overtaken.length > 0}
        actions={
          isEdited &&
          !save.isPending && (
            <button type="button" onClick={() => choose({})}>
              Discard
            </button>
          )
        }
      >
        <div className="fields">
          {fields.map((field) => (
            <div key={nameOf(field)} className={field.wide ? 'whole-row' : undefined}>
              {field.control({
                name: nameOf(field),
                text: editOf(field, edits)?.text ?? field.text,
                onChange(text) {
                  setEdits((now) => typed(field, text, now));
                  if (save.isError) save.reset();
                },
              })}
            </div>
          ))}
        </div>
        {overtaken.map((field) => (
          <Notice key={nameOf(field)} tone="warn">
            <div className="stack tight" role="alert">
              <p>
                “{field.label}” was changed elsewhere while you edited it. It is now:{' '}
                <strong>{field.shown}</strong>
              </p>
              <div className="row wrap">
                <button type="button" onClick={() => choose(discarded(field, edits))}>
                  Use that
                </button>
                <button type="button" onClick={() => choose(insisted(field, edits))}>
                  Keep mine
                </button>
              </div>
            </div>
          </Notice>
        ))}
        {save.data?.warnings.map((warning) => (
          <Notice key={warning} tone="warn">
            <Sentence text={warning} />
          </Notice>
        ))}
      </Form>
      {asking && (
        <Dialog title="Save, and stop what is running?" onClose={() => setAsking(undefined)}>
          <Form write={save} read={() => edits} submit="Save" danger>
            <p>{asking}</p>
          </Form>
        </Dialog>
      )}
    </>
  );
}

/** Saves only the fields that were changed, and never over a change that the person has not seen. */
export function SettingsCard(props: Props) {
  const { title, about, fields, fixed, children } = props;
  const { mayManage } = useRights(useCurrentProject());
  return (
    <Card title={title} about={about}>
      {children}
      {mayManage && !fixed ? (
        <Editing {...props} />
      ) : (
        <Facts facts={Object.fromEntries(fields.map(({ label, shown }) => [label, shown]))} />
      )}
    </Card>
  );
}
