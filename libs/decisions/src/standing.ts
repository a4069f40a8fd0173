import type { DecisionStatus } from '@bloom/contracts';
import { asId, idOf } from './names.ts';

export interface Standing {
  status: DecisionStatus;
  supersedes: string[];
  supersededBy: string[];
}

/** adr-tools long spelt these with a c. */
const EDGE =
  /\b(part(?:ial)?ly\s)?(?:super[sc]eded|replaced)[ -]by\b|\b(part(?:ial)?ly\s)?(?:super[sc]edes|replaces)\b/gi;

/** A link's file says more than its words, which may hold other numbers. */
const REFERENCE =
  /^[\s,:&*_]*(?:and\s+)?(?:\[([^[\]]*)\](?:\(([^()]*)\))?|(?:adr[-_ ]?)?#?(\d{1,6})\b)/i;

function recordsNamed(text: string): string[] {
  const ids = [];
  let rest = text;
  for (let found; (found = REFERENCE.exec(rest)); rest = rest.slice(found[0].length)) {
    const [, label = '', target = '', bare] = found;
    const number = bare ?? /^(?:adr[-_ ]?)?(\d{1,6})\b/i.exec(label)?.[1];
    ids.push(idOf(target.replace(/#.*/, '')) ?? (number && asId(number)));
  }
  return ids.flatMap((id) => id || []);
}

function statusIn(text: string): DecisionStatus {
  // The first word of a line is the status; what follows is about other records.
  const words = text.replace(/~~[^~]*~~/g, '').toLowerCase();
  const starts = words.split('\n').map((line) => /\p{L}+/u.exec(line.replace(/status/, ''))?.[0]);
  const says = (pattern: RegExp) => starts.some((word) => word && pattern.test(word));
  if (says(/^(super[sc]eded|replaced)$/)) return 'superseded';
  if (says(/^(deprecated|rejected|withdrawn|obsolete)$/)) return 'deprecated';
  if (says(/^(accepted|approved|adopted|active|decided|implemented|amended|partially|partly)$/)) {
    return 'accepted';
  }
  // MADR's status is optional. A word that Bloom does not know must bind nobody.
  return words.trim() === '' ? 'accepted' : 'proposed';
}

/** What a person's status, and their list of links, say of a record. */
export function readStanding(status: string, links: readonly string[]): Standing {
  const standing: Standing = { status: statusIn(status), supersedes: [], supersededBy: [] };
  for (const line of [...status.split('\n'), ...links].map((each) => each.slice(0, 2000))) {
    for (const edge of line.matchAll(EDGE)) {
      if (edge[1] ?? edge[2]) continue;
      const ids = recordsNamed(line.slice(edge.index + edge[0].length));
      standing[/by$/i.test(edge[0]) ? 'supersededBy' : 'supersedes'].push(...ids);
    }
  }
  // What was never adopted replaced nothing, whatever it set out to do.
  if (/^\W*(rejected|withdrawn)\b/im.test(status)) standing.supersedes = [];
  return standing.supersededBy.length > 0 ? { ...standing, status: 'superseded' } : standing;
}
