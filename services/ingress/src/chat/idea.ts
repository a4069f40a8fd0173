import { basename } from 'node:path';
import { ProjectSettings, RepoSource } from '@bloom/contracts';
import { GitHubRepoName, withoutCredentials } from '@bloom/settings';
import { Objection } from './context.ts';

/** A phone turns two hyphens into a dash. */
const OPTION = String.raw`(?:--|[—–])(repo|github|deliver)(?:=|\s+)(\S+)`;
/** Only at either end, so that an idea can be about such an option. */
const AT_AN_END = new RegExp(String.raw`^${OPTION}|\s${OPTION}$`, 'i');
const LOCATION = /^(https?:\/\/|ssh:\/\/|[\w.-]+@[\w.-]+:|~?\/)./;

function fromGitHub(given: string) {
  const github = GitHubRepoName.safeParse(given).data;
  if (!github) throw new Objection('Name the repo on GitHub as in `--github acme/shop`.');
  return { name: basename(github), github };
}

function fromLocation(given: string) {
  if (withoutCredentials(given) !== given) {
    throw new Objection('The log would keep the password in that URL for ever. Leave it out.');
  }
  const name = /([^/:]+?)(?:\.git)?\/*$/.exec(given)?.[1];
  const repo = RepoSource.safeParse({ name, [/^~?\//.test(given) ? 'path' : 'url']: given }).data;
  if (repo && LOCATION.test(given)) return repo;
  throw new Objection(
    'Give `--repo` a URL or a full path, or name a repo on GitHub with `--github acme/shop`.',
  );
}

function readDelivery(given: string) {
  const deliver = ProjectSettings.shape.deliver.safeParse(given.toLowerCase()).data;
  if (!deliver) throw new Objection('Give `--deliver` either `tasks` or `feature`.');
  return deliver;
}

interface Idea {
  idea: string;
  repos?: RepoSource[];
  deliver?: ProjectSettings['deliver'];
}

/** What follows `/new` or `/fix`: the idea and, from its options, the repo and how to deliver. */
export function readIdea(words: string): Idea {
  const read: Idea = { idea: words };
  for (let found; (found = AT_AN_END.exec(read.idea));) {
    const [option = '', given = ''] = found.slice(1).filter(Boolean);
    read.idea = read.idea.replace(AT_AN_END, '').trim();
    if (/deliver/i.test(option)) {
      if (read.deliver) throw new Objection('Give `--deliver` once.');
      read.deliver = readDelivery(given);
    } else {
      if (read.repos) throw new Objection('Give either `--repo` or `--github`, once.');
      read.repos = [(/github/i.test(option) ? fromGitHub : fromLocation)(given)];
    }
  }
  return read;
}
