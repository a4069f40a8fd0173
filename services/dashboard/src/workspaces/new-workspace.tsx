import { useState } from 'react';
import { useNavigate } from 'react-router';
import { useWrite } from '../api/cache.ts';
import { api, at, result } from '../api/client.ts';
import { useProjects, useSetUp } from '../api/reads.ts';
import type { Project, SessionSettings } from '../api/resources.ts';
import { useAccount } from '../api/session.ts';
import { submitOnEnter } from '../chat/composer.tsx';
import { Dialog } from '../controls/dialog.tsx';
import { Choice, Field, type Fields, Form, Options } from '../controls/form.tsx';
import { Loaded } from '../controls/states.tsx';
import { EFFORTS, MODES } from '../sessions/settings.tsx';
import { BUILT_IN } from '../settings/team.tsx';
import { repoAt } from '../shell/new-project.tsx';
import { workspaceAddress } from './standing.ts';

const read = (field: Fields) => ({
  place: field('place'),
  prompt: field('prompt') || undefined,
  name: field('name') || undefined,
  repo: field('repo') || undefined,
  agent: field('agent') || undefined,
  model: field('model') || null,
  effort: (field('effort') || null) as SessionSettings['effort'],
  mode: field('mode') as SessionSettings['mode'],
});

const named = (names: string[]) => Object.fromEntries(names.map((name) => [name, name]));

function ProjectFields({ project }: { project: Project }) {
  const { data } = useSetUp(project.id);
  if (!data) return null;
  const { settings, repos } = data;
  const agents: Record<string, string> = { ...BUILT_IN, ...named(Object.keys(settings.agents)) };
  // Nobody would be there to talk to.
  delete agents.external;
  const names = repos.map(({ name }) => name);
  return (
    <>
      <Choice label="Agent" name="agent" value={settings.defaultAgent} labels={agents} />
      {names.length > 1 && <Choice label="Repo" name="repo" value="" labels={named(names)} />}
    </>
  );
}

interface Props {
  /** The project that is chosen at first. */
  project?: string;
  onClose: () => void;
}

function StartForm({ projects, project: first, onClose }: Props & { projects: Project[] }) {
  const navigate = useNavigate();
  const me = useAccount();
  const own = projects.filter(({ owner, status }) => owner === me.id && status !== 'archived');
  const [chosen, setChosen] = useState((own.find(({ id }) => id === first) ?? own[0])?.id ?? '');
  const project = own.find(({ id }) => id === chosen);

  async function register(place: string) {
    const repo = repoAt(place);
    const known = own.find(({ repos }) => repos.length === 1 && repos[0]?.path === place);
    const body = { name: repo.name, repos: [repo] };
    const { id } = known ?? (await result(api.POST('/api/projects', { body })));
    // A second try must not register it again.
    setChosen(id);
    return id;
  }
  const start = useWrite(
    async ({ place, ...body }: ReturnType<typeof read>) => {
      const id = chosen || (await register(place));
      const started = api.POST('/api/projects/{id}/workspaces', { ...at({ id }), body });
      return workspaceAddress(id, (await result(started)).workspace);
    },
    (address) => {
      onClose();
      return navigate(address);
    },
  );

  return (
    <Form write={start} read={read} submit="Start workspace">
      <Field label="What should the agent do?" hint="Optional. You can also say it afterwards.">
        <textarea
          data-first
          name="prompt"
          rows={4}
          placeholder="Make the cart total include tax"
          onKeyDown={(event) => (event.metaKey || event.ctrlKey) && submitOnEnter(event)}
        />
      </Field>
      <div className="fields">
        <Field label="Project">
          <select value={chosen} onChange={({ target }) => setChosen(target.value)}>
            <Options labels={Object.fromEntries(own.map(({ id, name }) => [id, name]))} />
            <option value="">Another repo…</option>
          </select>
        </Field>
        {project ? (
          <ProjectFields project={project} />
        ) : (
          <Field label={me.operator ? 'Git URL or full path' : 'Git URL'}>
            <input name="place" required autoCapitalize="none" spellCheck={false} />
          </Field>
        )}
        <Field label="Name">
          <input name="name" maxLength={200} autoComplete="off" placeholder="From the prompt" />
        </Field>
        <Choice label="Permissions" name="mode" value="sandbox" labels={MODES} />
        <Field label="Model">
          <input
            name="model"
            autoCapitalize="none"
            spellCheck={false}
            placeholder="Default model"
          />
        </Field>
        <Choice label="Effort" name="effort" value="" labels={EFFORTS} />
      </div>
    </Form>
  );
}

export const NewWorkspace = (props: Props) => (
  <Dialog title="New workspace" onClose={props.onClose}>
    <Loaded query={useProjects()}>{(all) => <StartForm {...props} projects={all} />}</Loaded>
  </Dialog>
);
