import { generateKeyPairSync, randomBytes, verify } from 'node:crypto';
import { created, found, ok, paged, refuse } from './replies.ts';

const LEVELS = ['none', 'read', 'triage', 'write', 'maintain', 'admin'];
const HOUR = 3_600_000;
const GRANTS = {
  actions: 'read',
  checks: 'read',
  contents: 'write',
  issues: 'write',
  metadata: 'read',
  pull_requests: 'write',
  statuses: 'read',
};
let keys;

export const roleOf = (repo, login) => repo.collaborators.get(login) ?? 'none';

/** A caller is `{login}`, with `app` for an installation. An App's `scope` stands in for a role. */
export function may(caller, repo, level, scope = 'contents') {
  if (!caller.app) return LEVELS.indexOf(roleOf(repo, caller.login)) >= LEVELS.indexOf(level);
  return (
    caller.app.repos.includes(repo) &&
    (level === 'read' || caller.app.permissions[scope] === 'write')
  );
}

export const canSee = (caller, repo) => !repo.private || may(caller, repo, 'read');

/** A fine-grained token has `permissions`, none of which is `checks`. Any token reads a public repo. */
export function tokenAllows({ permissions }, repo, level, scope) {
  if (!permissions || (level === 'read' && !repo.private)) return true;
  return scope !== 'checks' && [level, 'write'].includes(permissions[scope]);
}

export function demandOfToken({ caller, repo }, level, scope) {
  if (!tokenAllows(caller, repo, level, scope))
    refuse(403, 'Resource not accessible by personal access token');
}

export const mayEditWorkflows = ({ app, permissions = app?.permissions, scopes }) =>
  permissions ? permissions.workflows === 'write' : (scopes?.includes('workflow') ?? true);

export function demand({ caller, repo }, level, scope = 'contents') {
  demandOfToken({ caller, repo }, 'write', scope);
  if (may(caller, repo, level, scope)) return;
  if (caller.app) refuse(403, 'Resource not accessible by integration');
  refuse(level === 'admin' ? 404 : 403, level === 'admin' ? 'Not Found' : 'Must have push access');
}

export function issueToken(world, caller, expires = Infinity) {
  const prefix = caller.app ? 'ghs' : caller.permissions ? 'github_pat' : 'ghp';
  const token = `${prefix}_${randomBytes(caller.app ? 40 : 18).toString('hex')}`;
  world.tokens.set(token, { ...caller, expires });
  return token;
}

export function installApp(world, repos, { slug = 'bloom', permissions = GRANTS } = {}) {
  keys ??= generateKeyPairSync('rsa', { modulusLength: 2048 });
  const app = { id: world.nextId(), installation: world.nextId(), slug, permissions, repos };
  world.apps.push(app);
  return { appId: app.id, privateKey: keys.privateKey.export({ type: 'pkcs1', format: 'pem' }) };
}

/** The caller that an `Authorization` header proves, if any. An App's JWT gives `{signedBy}`. */
export function authenticate(world, header = '') {
  const [scheme, value = ''] = header.split(' ');
  const token = /^basic$/i.test(scheme) ? atob(value).replace(/^[^:]*:/, '') : value;
  const caller = world.tokens.get(token);
  if (caller) return caller.expires > world.clock() ? caller : undefined;

  const [head, claims, signature] = token.split('.');
  if (!signature || !keys) return undefined;
  const signed = Buffer.from(`${head}.${claims}`);
  if (!verify('sha256', signed, keys.publicKey, Buffer.from(signature, 'base64url')))
    return undefined;
  const { iss, exp } = JSON.parse(Buffer.from(claims, 'base64url').toString());
  const app = world.apps.find(({ id }) => id === Number(iss));
  return app && exp * 1000 > Date.now() ? { login: `app/${app.slug}`, signedBy: app } : undefined;
}

export const userView = (login) => ({ login, type: login.endsWith('[bot]') ? 'Bot' : 'User' });

const signer = ({ signedBy }) => signedBy ?? refuse(401, 'A JSON web token could not be decoded');

export const accountOperations = {
  'users/get-authenticated': ({ caller }) =>
    caller.app ? refuse(403, 'Resource not accessible by integration') : ok(userView(caller.login)),

  'apps/get-repo-installation'({ caller, repo }) {
    const { installation, id, slug, permissions, repos } = signer(caller);
    found(repos.find((each) => each === repo));
    return ok({ id: installation, app_id: id, app_slug: slug, permissions });
  },

  'apps/create-installation-access-token'({ world, caller, installation_id, body }) {
    const app = signer(caller);
    if (app.installation !== installation_id) refuse(404, 'Not Found');
    const repos = app.repos.filter(({ name }) => body.repositories?.includes(name) ?? true);
    const expires = world.clock() + HOUR;
    const token = issueToken(world, { login: `${app.slug}[bot]`, app: { ...app, repos } }, expires);
    return created({
      token,
      expires_at: new Date(expires).toISOString(),
      permissions: app.permissions,
    });
  },

  'repos/get-collaborator-permission-level'({ repo, username }) {
    const role = roleOf(repo, username);
    const lowest = repo.private ? 'none' : 'read';
    const permission = { maintain: 'write', triage: 'read', none: lowest }[role] ?? role;
    return ok({ permission, role_name: role, user: userView(username) });
  },

  'repos/list-collaborators': ({ repo }) =>
    paged([...repo.collaborators], ([login, role_name]) => ({ ...userView(login), role_name })),
};
