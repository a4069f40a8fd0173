// Starts a workspace once, however often the same thing is asked.
import { api, at, newKey, result } from '../api/client.ts';
import type { SessionSettings } from '../api/resources.ts';
import { keep, readKept } from '../controls/kept.ts';
import { handOver } from '../sessions/draft.ts';
import { repoAt } from '../shell/new-project.tsx';
import { workspaceAddress } from './standing.ts';

export interface Wanted extends SessionSettings {
  /** Unset: a project is made of the repo at `place`. */
  project?: string;
  place: string;
  setup?: string;
  prompt?: string;
  files: File[];
  name?: string;
  repo?: string;
  base?: string;
  agent?: string;
}

const KEYS = 'new workspace.keys';
const NAME_LENGTH = 60;

/** The same body has the same key until a start succeeds, so a lost reply and a reload make no second one. */
function once<Body>(body: Body) {
  const keys = readKept<Record<string, string>>(KEYS) ?? {};
  const key = (keys[JSON.stringify(body)] ??= newKey());
  keep(KEYS, keys);
  return { body, headers: { 'idempotency-key': key } };
}

async function register(place: string, setup: string | undefined) {
  const repo = { ...repoAt(place), setup };
  return (await result(api.POST('/api/projects', once({ name: repo.name, repos: [repo] })))).id;
}

async function start({ project, place, setup, files, ...wanted }: Wanted) {
  const id = project ?? (await register(place, setup));
  const { prompt = '' } = wanted;
  // Files need the workspace's folder, so its composer sends a prompt that has some.
  const name =
    wanted.name ?? [...prompt.replace(/[\s\p{Cc}]+/gu, ' ')].slice(0, NAME_LENGTH).join('');
  const body =
    files.length > 0 ? { ...wanted, prompt: undefined, name: name || undefined } : wanted;
  const { workspace } = await result(
    api.POST('/api/projects/{id}/workspaces', { ...at({ id }), ...once(body) }),
  );
  if (files.length > 0) {
    const started = api.GET('/api/projects/{id}/workspaces/{workspace}', at({ id, workspace }));
    const [session] = (await result(started)).sessions;
    if (session) handOver(session.id, prompt, files);
  }
  keep(KEYS, undefined);
  return workspaceAddress(id, workspace);
}

let underWay: Promise<string> | undefined;

/** Gives the new workspace's address. A second click joins the first. */
export const startWorkspace = (wanted: Wanted) =>
  (underWay ??= start(wanted).finally(() => (underWay = undefined)));
