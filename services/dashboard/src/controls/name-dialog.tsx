import { useWrite } from '../api/cache.ts';
import { Dialog } from './dialog.tsx';
import { Field, Form } from './form.tsx';

interface Props {
  title: string;
  label?: string;
  name: string;
  save: (name: string) => Promise<unknown>;
  onClose: () => void;
}

/** Asks for one line. */
export function NameDialog({ title, label = 'Name', name, save, onClose }: Props) {
  const write = useWrite(save, onClose);
  return (
    <Dialog title={title} onClose={onClose}>
      <Form write={write} draft={`${title} ${name}`} read={(field) => field('name')} submit="Save">
        <Field label={label}>
          <input
            data-first
            name="name"
            required
            maxLength={200}
            autoComplete="off"
            defaultValue={name}
            onFocus={({ target }) => target.select()}
          />
        </Field>
      </Form>
    </Dialog>
  );
}
