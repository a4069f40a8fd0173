import { FolderGit2 } from 'lucide-react';
import { useState } from 'react';
import { Link } from 'react-router';
import { useWrite } from '../api/cache.ts';
import { api, at, result } from '../api/client.ts';
import type { SetUp } from '../api/resources.ts';
import { useAccount } from '../api/session.ts';
import { Facts } from '../controls/card.tsx';
import { useFormDraft } from '../controls/form-draft.ts';
import { Field, Form } from '../controls/form.tsx';
import { OutsideLink } from '../controls/markdown.tsx';
import { Empty, Notice } from '../controls/states.tsx';
import { useProjectCredentials } from '../credentials/credentials.tsx';
import { useCurrentProject, useRights } from '../project/current.ts';
import { textField } from './fields.tsx';
import { SettingsCard } from './settings-card.tsx';

export const NoRepo = () => <Empty icon={FolderGit2} title="This project has no repo" />;

function ConnectGitHub({ repo, connected }: { repo: string; connected: boolean }) {
  const { id } = useCurrentProject();
  const draft = `github.${id}.${repo}`;
  const [startsOpen] = useState(useFormDraft(draft).hasDraft);
  // Only the operator's projects may use the server's own token.
  const { operator } = useAccount();
  const stored = useProjectCredentials(id).data?.items;
  const lacksToken = !operator && stored?.every(({ use }) => use !== 'github');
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
        <details open={startsOpen}>
          <summary>Connect to GitHub</summary>
          {lacksToken ? (
            <Notice>
              First store a <code>GITHUB_TOKEN</code> in{' '}
              <Link to={`/p/${id}/credentials`}>Credentials</Link>.
            </Notice>
          ) : (
            <Form write={connect} read={(field) => field('name')} submit="Connect" draft={draft}>
              <Field label="Repo on GitHub" hint="Tasks become issues, and changes pull requests.">
                <input name="name" required placeholder="owner/repo" autoCapitalize="none" />
              </Field>
            </Form>
          )}
        </details>
      )}
    </>
  );
}

function Repo({ source }: { source: SetUp['repos'][number] }) {
  const { name, url } = source;
  const project = useCurrentProject();
  const { mayManage } = useRights(project);
  const opened = project.repos.find((repo) => repo.name === name);
  const github = opened?.github;
  const facts = {
    Location: <code>{url ?? opened?.path ?? 'Not opened yet'}</code>,
    'Changes land on': opened && <code>{opened.target}</code>,
    GitHub: github && <OutsideLink href={github.url}>{github.name}</OutsideLink>,
  };

  function command(key: 'setup' | 'verify', label: string, hint: string) {
    // Where none is set here, the approved plan's command is in force.
    const planned = !source[key] && opened?.[key] ? `${opened[key]} (from the plan)` : undefined;
    const field = textField({
      path: ['repos', name, key],
      label,
      hint,
      value: source[key],
      placeholder: planned,
    });
    return { ...field, shown: planned ?? field.shown };
  }
  const fields = [
    command('setup', 'Setup command', 'Runs once in each new workspace.'),
    command('verify', 'Verify command', 'Must pass before anything is merged.'),
  ];
  return (
    <SettingsCard title={`Repo: ${name}`} fields={fields}>
      <Facts facts={facts} />
      {mayManage && opened && <ConnectGitHub repo={name} connected={Boolean(github)} />}
    </SettingsCard>
  );
}

export const Repos = ({ repos }: SetUp) =>
  repos.length === 0 ? (
    <NoRepo />
  ) : (
    repos.map((source) => <Repo key={source.name} source={source} />)
  );
