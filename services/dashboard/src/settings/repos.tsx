import { useWrite } from '../api/cache.ts';
import { api, at, result } from '../api/client.ts';
import type { SetUp } from '../api/resources.ts';
import { Card, Facts } from '../controls/card.tsx';
import { Field, Form } from '../controls/form.tsx';
import { OutsideLink } from '../controls/markdown.tsx';
import { Notice } from '../controls/states.tsx';
import { useCurrentProject } from '../project/current.ts';
import { useSettingsChange } from './settings-card.tsx';

function ConnectGitHub({ repo, connected }: { repo: string; connected: boolean }) {
  const { id } = useCurrentProject();
  const connect = useWrite((name: string) =>
    result(api.POST('/api/projects/{id}/github', { ...at({ id }), body: { name, repo } })),
  );
  return (
    <>
      {connect.data?.warnings.map((warning) => (
        <Notice key={warning} tone="warn">
          {warning}
        </Notice>
      ))}
      {!connected && (
        <details>
          <summary>Connect to GitHub</summary>
          <Form write={connect} read={(field) => field('name')} submit="Connect">
            <Field label="Repo on GitHub" hint="Tasks become issues, and changes pull requests.">
              <input name="name" required placeholder="owner/repo" autoCapitalize="none" />
            </Field>
          </Form>
        </details>
      )}
    </>
  );
}

/** Where none is set here, the approved plan's command is in force. */
const fromPlan = (own?: string, inForce?: string | null) =>
  !own && inForce ? `${inForce} (from the plan)` : undefined;

function Repo({ source: { name, url, setup, verify } }: { source: SetUp['repos'][number] }) {
  const opened = useCurrentProject().repos.find((repo) => repo.name === name);
  const save = useSettingsChange();
  const github = opened?.github;
  const facts = {
    Location: <code>{url ?? opened?.path ?? 'Not opened yet'}</code>,
    'Changes land on': opened && <code>{opened.target}</code>,
    GitHub: github && <OutsideLink href={github.url}>{github.name}</OutsideLink>,
  };
  return (
    <Card title={`Repo: ${name}`}>
      <Facts facts={facts} />
      {opened && <ConnectGitHub repo={name} connected={Boolean(github)} />}
      <Form
        write={save}
        read={(field) => ({ repos: [{ name, setup: field('setup'), verify: field('verify') }] })}
        submit="Save"
        then="confirm"
      >
        <div className="fields">
          <Field label="Setup command" hint="Runs once in each new workspace.">
            <textarea
              name="setup"
              rows={1}
              defaultValue={setup}
              placeholder={fromPlan(setup, opened?.setup)}
              spellCheck={false}
            />
          </Field>
          <Field label="Verify command" hint="Must pass before anything is merged.">
            <textarea
              name="verify"
              rows={1}
              defaultValue={verify}
              placeholder={fromPlan(verify, opened?.verify)}
              spellCheck={false}
            />
          </Field>
        </div>
      </Form>
    </Card>
  );
}

export const Repos = ({ sources }: { sources: SetUp['repos'] }) =>
  sources.map((source) => <Repo key={source.name} source={source} />);
