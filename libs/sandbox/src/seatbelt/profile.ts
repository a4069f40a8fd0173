// Writes a Seatbelt profile. Of the rules for one operation, the last that matches decides.
import { dirname } from 'node:path';
import type { Confinement, Reach } from '../command.ts';
import { type Access, plan, type View } from '../view/mounts.ts';
import { isWithin, pathsOnWay, realPath, upwardsFrom } from '../view/paths.ts';
import {
  APPLICATION_RULES,
  BASE_RULES,
  CERTIFICATE_RULES,
  filters,
  FINDING,
  KEYCHAIN_RULES,
  OPEN_NETWORK_RULES,
  rule,
  SEEING,
} from './system.ts';

const READING = `${SEEING} file-clone`;
/** As on Linux, a hidden file is not there. Many tools pass over that, and stop at a refusal. */
const HIDING = `deny ${READING} (with errno ENOENT)`;
/** A hard link is a way to write, and a unix socket is a way to whatever listens on it. */
const WRITING = 'file-write* file-link network-bind network-inbound network-outbound';

const RULES_FOR: Record<Access, string[]> = {
  write: [`allow ${READING} ${WRITING}`],
  read: [`allow ${READING}`, `deny ${WRITING}`],
  hidden: [HIDING, `deny ${WRITING}`],
};

const DNS_PORT = 53;

export type Policy = Pick<Confinement, 'view' | 'cwd' | 'reach' | 'keychain'> & {
  /** It is one of the machine's applications, such as Chrome. */
  isApplication?: boolean;
};

export function seatbeltProfile({ view, cwd, reach, keychain, isApplication }: Policy): string {
  return [
    '(version 1)',
    '(deny default)',
    `(${HIDING})`,
    '(deny file-link)',
    ...BASE_RULES,
    ...(isApplication ? APPLICATION_RULES : []),
    ...(keychain ? KEYCHAIN_RULES : []),
    ...fileRules(view, cwd),
    ...networkRules(reach),
  ].join('\n');
}

/** What bubblewrap would mount, outermost first. Seatbelt judges real paths too. */
function fileRules(view: View, cwd: string): string[] {
  const { mounts, links } = plan(view);
  const shown = mounts.flatMap(([path, access]) => (access === 'hidden' ? [] : path));
  const named = [...view.read, ...view.write].filter((path) => realPath(path));
  const onTheWay = [...shown, ...named, ...links.map(([link]) => link)].flatMap(pathsOnWay);
  const accessAt = (at: string) => mounts.findLast(([path]) => isWithin(at, path))?.[1] ?? 'hidden';
  // A program that could move one of these would take what it holds out from under its rule. One
  // that could replace its own HOME with a link would be given whatever that led to, the next time.
  const fixed = mounts.flatMap(([path]) => upwardsFrom(path));

  const literals = (paths: string[], access: Access) =>
    filters('literal', new Set(paths.filter((path) => accessAt(path) === access)));
  return [
    ...mounts.flatMap(([path, access]) =>
      RULES_FOR[access].flatMap((head) => rule(head, filters('subpath', [path]))),
    ),
    ...rule(`allow ${FINDING}`, literals(onTheWay, 'hidden')),
    // The loader lists `/`, and Bun each folder above its own. That shows names, and no file.
    ...rule(`allow ${SEEING}`, literals(upwardsFrom(dirname(realPath(cwd) ?? cwd)), 'hidden')),
    ...rule('deny file-write-unlink', literals(fixed, 'write')),
  ];
}

function networkRules(reach: Reach): string[] {
  // On `*`, as Seatbelt's `localhost` leaves out 127.0.0.1 in the form that IPv6 sockets give it.
  const serving = '(allow network-bind network-inbound (local ip "*:*"))';
  if (reach.kind === 'all')
    return [serving, '(allow network-outbound (remote ip "*:*"))', ...OPEN_NETWORK_RULES];
  if (reach.kind !== 'loopback') return [];
  const closed = [...new Set([DNS_PORT, ...reach.closedPorts])].map((port) => `localhost:${port}`);
  return [
    serving,
    // Not UDP, by which a resolver on loopback would pass a name on.
    '(allow network-outbound (remote tcp "localhost:*"))',
    ...rule('deny network-outbound', filters('remote tcp', closed)),
    ...(reach.checksCertificates ? CERTIFICATE_RULES : []),
  ];
}
