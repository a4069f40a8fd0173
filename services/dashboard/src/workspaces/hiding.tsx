import { Eye, EyeOff } from 'lucide-react';
import { useState } from 'react';
import { useWrite } from '../api/cache.ts';
import { api, at, result } from '../api/client.ts';
import type { Project } from '../api/resources.ts';
import { Card } from '../controls/card.tsx';
import { Failure } from '../controls/states.tsx';
import { useCurrentProject } from '../project/current.ts';

const KEY = 'bloom.show-hidden';

/** The projects that the sidebar lists, and the switch that adds the hidden ones. */
export function useListed(all: Project[]) {
  const [shown, setShown] = useState(() => localStorage.getItem(KEY) === 'true');
  const hidden = all.filter((project) => project.hidden).length;
  const hiddenSwitch = hidden > 0 && (
    <label className="row hidden-switch">
      <span className="grow">Show hidden projects ({hidden})</span>
      <input
        type="checkbox"
        role="switch"
        checked={shown}
        onChange={({ target }) => {
          localStorage.setItem(KEY, String(target.checked));
          setShown(target.checked);
        }}
      />
    </label>
  );
  return { projects: all.filter((project) => shown || !project.hidden), hiddenSwitch };
}

export function Hiding() {
  const { id, hidden } = useCurrentProject();
  const toggle = useWrite(() =>
    result(api.POST('/api/projects/{id}/hidden', { ...at({ id }), body: { hidden: !hidden } })),
  );
  return (
    <Card
      title="Sidebar"
      about={`${hidden ? 'This project is hidden. It' : 'A hidden project'} goes on working, and stays in Home and in search.`}
      actions={
        <button aria-busy={toggle.isPending} onClick={() => toggle.mutate()}>
          {hidden ? <Eye size={14} /> : <EyeOff size={14} />} {hidden ? 'Unhide' : 'Hide'}
        </button>
      }
    >
      <Failure error={toggle.error} />
    </Card>
  );
}
