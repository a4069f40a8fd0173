import { buffer } from 'node:stream/consumers';
import { execa } from 'execa';
import { authenticate, canSee, may, mayEditWorkflows, tokenAllows } from './accounts.ts';
import { gitEnvironment } from './bare.ts';
import { lfsRequest, serveLfs } from './lfs.ts';
import { noticePush } from './pushes.ts';
import { protectedRefs } from './repos.ts';

/** Serves fetches and pushes through `git http-backend`, to those who may. */
export async function serveGit(world, incoming, response, url) {
  const [, name = '', rest] = /^\/([^/]+\/[^/]+?)(?:\.git)?(\/.*)$/.exec(url.pathname) ?? [];
  const repo = world.repos.get(name.toLowerCase());
  const { headers, method } = incoming;
  const caller = authenticate(world, headers.authorization);
  const input = await buffer(incoming).catch(() => undefined);
  if (!input) return;
  const lfs = lfsRequest(method, rest, input);
  const service = url.searchParams.get('service') ?? rest?.slice(1);
  const pushing = service === 'git-receive-pack' || lfs?.operation === 'upload';

  if (!caller && (pushing || headers.authorization || !repo || repo.private)) {
    return response.writeHead(401, { 'www-authenticate': 'Basic realm="GitHub"' }).end();
  }
  if (!repo || !canSee(caller, repo)) return response.writeHead(404).end('Repository not found.');
  if (pushing && !(may(caller, repo, 'write') && tokenAllows(caller, repo, 'write', 'contents')))
    return response.writeHead(403).end('Permission denied.');
  if (lfs) return serveLfs(repo, lfs, incoming, response);

  const { stdout } = await execa('git', ['http-backend'], {
    input,
    encoding: 'buffer',
    stripFinalNewline: false,
    reject: false,
    extendEnv: false,
    env: {
      ...gitEnvironment('GitHub'),
      GIT_PROJECT_ROOT: world.folder,
      GIT_HTTP_EXPORT_ALL: '1',
      PATH_INFO: `/${repo.fullName}.git${rest}`,
      QUERY_STRING: url.search.slice(1),
      REQUEST_METHOD: method,
      REMOTE_USER: caller?.login,
      CONTENT_TYPE: headers['content-type'],
      HTTP_CONTENT_ENCODING: headers['content-encoding'],
      HTTP_GIT_PROTOCOL: headers['git-protocol'],
      PROTECTED: protectedRefs(repo),
      AUTHORS: repo.authorsEnding,
      NO_WORKFLOWS: pushing && !mayEditWorkflows(caller) ? '1' : undefined,
    },
  });
  // Before the reply, so that the API knows of a push by the time that git says it is done.
  if (pushing && method === 'POST') noticePush(world, repo, caller);

  const output = Buffer.from(stdout);
  const end = output.indexOf('\r\n\r\n');
  const lines = output.subarray(0, end).toString().split('\r\n');
  const { Status = '200', ...fields } = Object.fromEntries(lines.map((line) => line.split(': ')));
  response.writeHead(parseInt(Status), fields).end(output.subarray(end + 4));
}
