import { useQuery } from '@tanstack/react-query';
import type { ChangeEvent } from 'react';
import { useNavigate } from 'react-router';
import { useWrite } from '../api/cache.ts';
import { api, result } from '../api/client.ts';
import { useProjects, useSetUp } from '../api/reads.ts';
import type { Project, SessionSettings } from '../api/resources.ts';
import { useAccount } from '../api/session.ts';
import { submitOnEnter } from '../chat/composer.tsx';
import { Dialog } from '../controls/dialog.tsx';
import { Field, Form, Options } from '../controls/form.tsx';
import { useKept } from '../controls/kept.ts';
import { Loaded } from '../controls/states.tsx';
import { pastedFiles } from '../sessions/attachments.ts';
import { CLAUDE_CODE, EFFORTS, MODES, OTHER_MODEL, useModels } from '../sessions/settings.tsx';
import { BUILT_IN } from '../settings/team.tsx';
import { Files, forgetFiles, useFiles } from './first-files.tsx';
import { startWorkspace, type Wanted } from './starting.ts';

const BLANK = {
  ...{ prompt: '', name: '', place: '', setup: '', repo: '', base: '' },
  ...{ agent: '', model: '', otherModel: '', effort: '', mode: 'sandbox' },
  /** Null until the person chooses. Empty for another repo. */
  project: null as string | null,
};
type Typed = typeof BLANK;
type Input = ChangeEvent<HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement>;

/** All that is in the form outlives Escape and a reload. */
function useTyped() {
  const [typed, setTyped] = useKept('new workspace', BLANK);
  /** `clears`: the choices that depend on this one. */
  const bind = (name: keyof Typed, ...clears: (keyof Typed)[]) => ({
    value: typed[name] ?? '',
    onChange({ target: { value } }: Input) {
      const cleared = Object.fromEntries(clears.map((other) => [other, '']));
      setTyped((now) => ({ ...now, ...cleared, [name]: value }));
    },
  });
  return { typed, bind, clear: () => setTyped(BLANK) };
}

const named = (names: string[]) => Object.fromEntries(names.map((name) => [name, name]));
const AS_CODE = { autoCapitalize: 'none', autoComplete: 'off', spellCheck: false };

const BASE_HINT = 'It starts from this, and merges into it.';

function Branches({ project: { id, repos } }: { project: Project }) {
  const { typed, bind } = useTyped();
  const repo = repos.find(({ name }) => name === typed.repo) ?? repos[0];
  const query = { repo: repo?.name ?? '' };
  const listed = useQuery({
    queryKey: ['branches', id, query.repo],
    queryFn: () =>
      result(api.GET('/api/projects/{id}/branches', { params: { path: { id }, query } })),
    enabled: Boolean(repo?.path),
    staleTime: 0,
  });
  const branches = [...(listed.data?.branches ?? []), typed.base].filter(Boolean);
  return (
    <>
      {repos.length > 1 && (
        <Field label="Repo">
          <select {...bind('repo', 'base')} value={query.repo}>
            <Options labels={named(repos.map(({ name }) => name))} />
          </select>
        </Field>
      )}
      <Field label="Base branch" hint={listed.error?.message ?? BASE_HINT}>
        <select {...bind('base')}>
          <option value="">Where the project’s work lands</option>
          {[...new Set(branches)].map((branch) => (
            <option key={branch}>{branch}</option>
          ))}
        </select>
      </Field>
    </>
  );
}

function Agent({ configured = [], usual }: { configured?: string[]; usual?: string }) {
  const { typed, bind } = useTyped();
  const agents: Record<string, string> = { ...BUILT_IN, ...named(configured) };
  // Nobody would be there to talk to.
  delete agents.external;
  const agent = typed.agent || (usual && usual in agents ? usual : '');
  const models = useModels(agent || CLAUDE_CODE, typed.model);
  return (
    <>
      <Field label="Agent">
        <select {...bind('agent', 'model')} name="agent" value={agent}>
          {!(usual && usual in agents) && <option value="">Default agent</option>}
          <Options labels={agents} />
        </select>
      </Field>
      <Field label="Model">
        <select {...bind('model')}>
          <Options labels={models} />
        </select>
      </Field>
      {typed.model === OTHER_MODEL && (
        <Field label="Its id, as the agent knows it">
          <input {...bind('otherModel')} {...AS_CODE} required />
        </Field>
      )}
    </>
  );
}

function ProjectAgent({ project }: { project: string }) {
  const settings = useSetUp(project).data?.settings;
  return <Agent configured={Object.keys(settings?.agents ?? {})} usual={settings?.defaultAgent} />;
}

interface Props {
  /** The project that is chosen at first. */
  project?: string;
  onClose: () => void;
}

function StartForm({ projects, project: first, onClose }: Props & { projects: Project[] }) {
  const navigate = useNavigate();
  const me = useAccount();
  const { typed, bind, clear } = useTyped();
  const attached = useFiles();
  const own = projects.filter(({ owner, status }) => owner === me.id && status !== 'archived');
  const withId = (wanted: string | null | undefined) => own.find(({ id }) => id === wanted);
  // A start that has made its project, and then failed, is still about the repo that was typed.
  const isAnother = typed.project === '' || (typed.project === null && typed.place !== '');
  const project = isAnother ? undefined : (withId(typed.project) ?? withId(first) ?? own[0]);
  const place = typed.place.trim();
  const known = own.find(({ repos }) => repos.length === 1 && repos[0]?.path === place);

  const start = useWrite(startWorkspace, (address) => {
    onClose();
    clear();
    forgetFiles();
    return navigate(address);
  });
  function read(field: (name: string) => string): Wanted {
    const given = (name: keyof Typed) => typed[name]?.trim() || undefined;
    const isListed = typed.model !== '' && typed.model !== OTHER_MODEL;
    const repo = project?.repos.find(({ name }) => name === typed.repo) ?? project?.repos[0];
    return {
      ...{ project: (project ?? known)?.id, repo: repo?.name, place, setup: given('setup') },
      ...{
        prompt: given('prompt'),
        name: given('name'),
        base: given('base'),
        files: attached.files,
      },
      // With no agent chosen, the models on offer are Claude Code's.
      agent: field('agent') || (isListed ? CLAUDE_CODE : undefined),
      model: given(typed.model === OTHER_MODEL ? 'otherModel' : 'model') ?? null,
      effort: (given('effort') ?? null) as SessionSettings['effort'],
      mode: typed.mode as SessionSettings['mode'],
    };
  }

  return (
    <Form write={start} read={read} submit="Start workspace">
      <Field label="What should the agent do?" hint="Optional. You can also say it afterwards.">
        <textarea
          {...bind('prompt')}
          data-first
          rows={2}
          placeholder="Make the cart total include tax"
          onKeyDown={(event) => (event.metaKey || event.ctrlKey) && submitOnEnter(event)}
          onPaste={(event) => attached.add(pastedFiles(event))}
          onDrop={(event) => {
            if (event.dataTransfer.files.length > 0) event.preventDefault();
            attached.add(event.dataTransfer.files);
          }}
        />
      </Field>
      <Files {...attached} />
      <div className="fields">
        <Field label="Project">
          <select {...bind('project', 'repo', 'base', 'agent', 'model')} value={project?.id ?? ''}>
            <Options labels={Object.fromEntries(own.map(({ id, name }) => [id, name]))} />
            <option value="">Another repo…</option>
          </select>
        </Field>
        {project ? (
          <Branches project={project} />
        ) : (
          <>
            <Field
              label={me.operator ? 'Git URL or full path' : 'Git URL'}
              hint={known && `This is the repo of ${known.name}, whose settings hold.`}
            >
              <input {...bind('place')} {...AS_CODE} required />
            </Field>
            <Field label="Base branch" hint={BASE_HINT}>
              <input {...bind('base')} {...AS_CODE} placeholder="The default branch" />
            </Field>
            {!known && (
              <Field label="Setup command" hint="Runs once in each new workspace.">
                <input {...bind('setup')} {...AS_CODE} placeholder="npm ci" />
              </Field>
            )}
          </>
        )}
        {project ? <ProjectAgent project={project.id} /> : <Agent />}
        <Field label="Effort">
          <select {...bind('effort')}>
            <Options labels={EFFORTS} />
          </select>
        </Field>
        <Field label="Permissions">
          <select {...bind('mode')}>
            <Options labels={MODES} />
          </select>
        </Field>
        <Field label="Name">
          <input
            {...bind('name')}
            maxLength={200}
            autoComplete="off"
            placeholder="From the prompt"
          />
        </Field>
      </div>
    </Form>
  );
}

export const NewWorkspace = (props: Props) => (
  <Dialog title="New workspace" onClose={props.onClose}>
    <Loaded query={useProjects()}>{(all) => <StartForm {...props} projects={all} />}</Loaded>
  </Dialog>
);
