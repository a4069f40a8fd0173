import type { EventData } from '@bloom/contracts';
import { resultOf } from '../../kernel/jobs.ts';
import type { Process, QuestionPurposeOf } from '../../kernel/process.ts';
import { type Recorder, sure, type Verdict } from '../../kernel/recorder.ts';
import { code } from '../../kernel/wording.ts';
import { findRepo, type ProjectRepo, repoOf } from '../../records/project/state.ts';
import { ask, withdrawQuestion } from '../../records/questions/questions.ts';
import type { Work } from '../../work/history/state.ts';
import { changeSettings } from '../../work/settings/configuring.ts';
import { closedHosts, hostsQuestion, undecidedHosts } from '../../work/tasks/hosts.ts';
import { findTask, type Task } from '../../work/tasks/state.ts';
import { sendPrompt } from '../../work/workspaces/sessions.ts';
import { findWorkspace } from '../../work/workspaces/state.ts';

type Purpose = QuestionPurposeOf<'hosts'>;
type Choice = EventData<'HostsDecided'>['choice'];

const union = (...lists: (string[] | undefined)[]) => [...new Set(lists.flatMap((it) => it ?? []))];

/** Opens hosts to the sandbox when the owner says so, and lets the work that wanted them go on. */
export const hosts = {
  prune: settleWhatIsDecided,
  items: (state) => state.repos.filter(({ unsavedHosts }) => unsavedHosts),
  next: (_, { source }) => ({
    job: { type: 'SaveHosts', purpose: { kind: 'hosts', repo: source.name } },
  }),
  jobs: {
    hosts: {
      order(state, { repo }) {
        const hosts = findRepo(state, repo)?.unsavedHosts ?? [];
        return { type: 'SaveHosts', input: { repo: sure(repoOf(state, repo), 'repo'), hosts } };
      },
      result: (recorder, { repo }, job) =>
        recorder.emit('HostsSaved', { repo, ...resultOf(job, 'SaveHosts') }),
      skip(recorder, { repo }) {
        const hosts = findRepo(recorder.state, repo)?.unsavedHosts ?? [];
        recorder.emit('HostsSaved', { repo, hosts, skipped: true });
      },
    },
  },
  answers: {
    hosts: (recorder, purpose, { choice }) => decide(recorder, purpose, choice as Choice),
  },
  on(recorder, { type, data }) {
    if (type === 'SetupRan' && data.hosts) askAfterSetup(recorder, data, data.hosts);
  },
  evolve(state, { type, data }) {
    if (type !== 'HostsDecided' && type !== 'HostsSaved') return;
    const repo = findRepo(state, data.repo);
    if (type === 'HostsSaved') {
      const left = repo?.unsavedHosts?.filter((host) => !data.hosts.includes(host));
      if (repo) repo.unsavedHosts = left?.length ? left : undefined;
    } else if (data.choice === 'no') {
      state.declinedHosts = union(state.declinedHosts, data.hosts);
    } else {
      if (repo && data.choice === 'always')
        repo.unsavedHosts = union(repo.unsavedHosts, data.hosts);
      const workspace = data.wantedBy === 'setup' && findWorkspace(state, data.workspace);
      if (workspace) workspace.prepared = false;
    }
  },
  evolveTask(task, { type, data }) {
    if (type !== 'HostsDecided' || data.choice === 'no') return;
    if (data.choice === 'once') task.hosts = union(task.hosts, data.hosts);
    if (data.wantedBy !== 'setup') return;
    task.setupRan = false;
    task.feedback = task.feedback.filter(({ reason }) => reason !== 'setup_failed');
  },
} satisfies Process<Work, ProjectRepo, Task>;

function askAfterSetup(
  recorder: Recorder<Work>,
  { task, workspace }: EventData<'SetupRan'>,
  hosts: string[],
): void {
  const { state } = recorder;
  const [ofTask, own] = [findTask(state, task ?? ''), findWorkspace(state, workspace)];
  if (ofTask && ofTask.phase !== 'active') return;
  const wanted = { hosts, wantedBy: 'setup', repo: ofTask?.spec.repo ?? own?.repo } as const;
  const why = `setup failed for ${task ?? own?.name}, after Bloom's sandbox refused a connection.`;
  const asking = hostsQuestion(state, { ...wanted, ...(task ? { task } : { workspace }) }, why);
  if (asking) ask(recorder, asking);
}

/** A failed `verify` needs nothing here: it runs again, and then passes or goes back to its agent. */
function decide(recorder: Recorder<Work>, purpose: Purpose, choice: Choice): Verdict {
  const { hosts, wantedBy, repo, task, workspace, session } = purpose;
  recorder.emit('HostsDecided', { hosts, wantedBy, choice, repo, task, workspace });
  if (repo && (choice === 'always' || (choice === 'once' && !task))) {
    const value = union(findRepo(recorder.state, repo)?.source.grants?.network, hosts);
    const refusal = changeSettings(recorder, [
      { path: ['repos', repo, 'grants', 'network'], value },
    ]);
    if (refusal) return refusal;
  }
  if (wantedBy !== 'agent') return;
  const named = hosts.map(code).join(', ');
  const text =
    choice === 'no'
      ? `The owner keeps ${named} closed. Do not try to get there another way.`
      : `The owner has opened ${named}. Go on.`;
  if (task) return recorder.emit('AgentAnswered', { task, text });
  if (workspace && session)
    return sendPrompt(recorder, { workspace, session, text, attachments: [] });
}

/** One answer, or a setting, may decide what several tasks are asking. */
function settleWhatIsDecided(recorder: Recorder<Work>): void {
  for (const { purpose } of recorder.state.questions.open) {
    if (purpose.kind !== 'hosts' || undecidedHosts(recorder.state, purpose).length > 0) continue;
    const closed = closedHosts(recorder.state, purpose);
    withdrawQuestion(recorder, purpose);
    if (closed.length > 0) decide(recorder, { ...purpose, hosts: closed }, 'no');
    else decide(recorder, purpose, 'granted');
  }
}
