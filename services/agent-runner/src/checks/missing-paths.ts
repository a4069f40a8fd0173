import { existsSync } from 'node:fs';
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import type { Cause } from '@bloom/contracts';
import { code } from '@bloom/domain';
import { credentialPaths, isWithin, type Sandbox } from '@bloom/sandbox';

const MISSING =
  /no such file|ENOENT|not found|(cannot|can't|could not|unable to) (open|find|access|read|load)|does(n't| not) exist/i;
/** As bubblewrap refuses a write, and as macOS does. */
const READ_ONLY = /read-only file system|EROFS|operation not permitted|EPERM/i;
/** In quotes, where it may hold spaces; or bare, with a slash or an extension. */
const PATH = /['"`‘]([^'"`’\n]{1,300})['"`’]|([\w~.@+-]*[/.][^\s'"`:,()]+)/g;
/** What a `setup` makes, so that its absence is no file left uncommitted. */
const INSTALLED = /(^|\/)(node_modules|\.?venv|vendor|\.git)(\/|$)/;

export interface Places {
  sandbox: Pick<Sandbox, 'hides' | 'mayWrite'>;
  /** Where the command ran, and its HOME there. */
  cwd: string;
  home: string;
  /** The same two, in the owner's own shell. */
  checkout: string;
  ownerHome: string;
  /** `BLOOM_HOME`. */
  data: string;
}

type Finding = Omit<Cause, 'step'>;

/** The first path in a complaint that is there for the owner, and was not for the command. */
export function findMissingPath(clues: string, places: Places): Finding | undefined {
  for (const line of clues.split('\n')) {
    const writes = READ_ONLY.test(line);
    if (!writes && !MISSING.test(line)) continue;
    for (const [, quoted, bare = ''] of line.matchAll(PATH)) {
      const finding = judge(quoted ?? bare.replace(/\.$/, ''), writes, places);
      if (finding) return finding;
    }
  }
}

function judge(named: string, writes: boolean, places: Places): Finding | undefined {
  const { sandbox, cwd, home, checkout, ownerHome } = places;
  if (named.includes('\0')) return;
  const path = resolve(cwd, named.replace(/^~(?=\/)/, home));
  const isAbsentFor = (owners: string) => existsSync(owners) && !existsSync(path);

  if (isWithin(path, home)) {
    const owners = join(ownerHome, relative(home, path));
    return isAbsentFor(owners) ? hidden(owners, 'read', places) : undefined;
  }
  if (isWithin(path, cwd)) {
    const file = relative(cwd, path);
    if (INSTALLED.test(file) || !isAbsentFor(join(checkout, file))) return;
    const text = `It needs ${code(file)}, which is in your checkout but is not committed. Commit it, or have setup make it.`;
    return { kind: 'uncommitted_file', text };
  }
  if (!isAbsolute(named) || isWithin(path, dirname(cwd))) {
    const owners = resolve(checkout, relative(cwd, path));
    if (!isAbsentFor(owners) || isWithin(checkout, owners)) return;
    const [up, name = ''] = relative(checkout, owners).split(sep);
    if (up === '..' && name !== '..') return hidden(join(dirname(checkout), name), 'read', places);
    const text = `It needs ${code(owners)}, above your checkout, and a workspace lies elsewhere. Grant reading it, and name it by its full path.`;
    return { kind: 'hidden_path', text };
  }
  if (writes && !sandbox.mayWrite(path)) {
    return hidden(existsSync(path) ? path : dirname(path), 'write', places);
  }
  return sandbox.hides(path) ? hidden(path, 'read', places) : undefined;
}

/** The output is the repo's to write, so it is never offered a credential, or a folder that holds one. */
function hidden(path: string, access: 'read' | 'write', { ownerHome, data }: Places): Finding {
  const verb = access === 'read' ? 'hides' : 'lets nothing write';
  const text = `It needs ${code(path)}, which Bloom's sandbox ${verb}. The repo's \`grants\` can open it.`;
  const isPrivate = [...credentialPaths(ownerHome), data].some(
    (secret) => isWithin(path, secret) || isWithin(secret, path),
  );
  if (isPrivate) return { kind: 'hidden_path', text: `${text} Take care: credentials lie there.` };
  const grants = { env: [], read: [], write: [], [access]: [path] };
  return { kind: 'hidden_path', text, remedy: { grants } };
}
