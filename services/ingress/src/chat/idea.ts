import { basename } from 'node:path';
import { RepoSource } from '@bloom/contracts';
import { GitHubRepoName, withoutCredentials } from '@bloom/settings';
import { Objection } from './context.ts';

/** A phone turns two hyphens into a dash. */
const OPTION = String.raw`(?:--|[—–])(repo|github)(?:=|\s+)(\S+)`;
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

/** What follows `/new`: the idea and, with `--repo` or `--github`, the repo to build it in. */
export function readIdea(words: string): { idea: string; repos?: RepoSource[] } {
  const [found, ...parts] = AT_AN_END.exec(words) ?? [];
  if (!found) return { idea: words };
  const [option = '', given = ''] = parts.filter(Boolean);
  const idea = words.replace(AT_AN_END, '').trim();
  if (AT_AN_END.test(idea)) throw new Objection('Give either `--repo` or `--github`, once.');
  return { idea, repos: [(/github/i.test(option) ? fromGitHub : fromLocation)(given)] };
}
