import { z } from 'zod';
import { ChannelName } from '../channels.ts';
import { Role } from '../names.ts';
import { change, None, Written } from './route.ts';

export const CSRF_HEADER = 'x-csrf-token';

/** Why a browser was sent back to `/sign-in?error=`. */
export type SignInError = 'not_allowed' | 'unverified' | 'expired' | 'failed' | 'no_provider';

/** No `//` or `\` at the start, and no white space, by which a browser would leave for another site. */
export const LocalPath = z
  .string()
  .max(2000)
  .regex(/^\/(?![/\\])[!-~]*$/, 'Give a path on this Bloom, such as /credentials');

export const ChatUser = z.object({
  channel: ChannelName,
  /** The service's own id, which no change of name alters. */
  user: z.string(),
  name: z.string().optional(),
});
export type ChatUser = z.infer<typeof ChatUser>;

export const Profile = z.object({
  email: z.string().nullable(),
  name: z.string().nullable(),
  /** As its holder typed it. It is shown, and gives no right. */
  githubLogin: z.string().nullable(),
});

export const AccountView = Profile.extend({
  id: z.string(),
  operator: z.boolean(),
  /** The token that asked can only read. */
  readOnly: z.boolean(),
  /** The chat apps in which this Bloom has a bot. */
  chatApps: z.array(ChannelName),
  chatUsers: z.array(ChatUser),
  /** What a session sends as X-CSRF-Token with each write. Null for a token. */
  csrfToken: z.string().nullable(),
});
export type AccountView = z.infer<typeof AccountView>;

export const MemberView = Profile.extend({ account: z.string(), role: Role });
export type MemberView = z.infer<typeof MemberView>;

export const MAX_TOKEN_DAYS = 3650;

export const TokenView = z.object({
  name: z.string(),
  readOnly: z.boolean(),
  createdAt: z.string(),
  expiresAt: z.string().nullable(),
  lastUsedAt: z.string().nullable().describe('To the minute. Null where no use is recorded.'),
});
export type TokenView = z.infer<typeof TokenView>;

/** All that is ever told of a credential. */
export const CredentialView = z.object({
  name: z.string(),
  scope: z.enum(['account', 'project']),
  use: z.enum(['github', 'model', 'agents']),
  updatedAt: z.string(),
});
export type CredentialView = z.infer<typeof CredentialView>;

const GitHubLogin = z
  .string()
  .trim()
  .overwrite((login) => login.replace(/^@/, ''))
  .regex(/^[a-z\d][\w-]{0,38}$/i, 'Give a GitHub login, such as octocat');

const TokenName = z
  .string()
  .trim()
  .regex(/^[\p{L}\p{N}][\p{L}\p{M}\p{N} ._-]{0,63}$/u, 'Use up to 64 letters, digits and hyphens');

/** A pasted value brings white space with it, and a file its last line break. */
const Secret = z.object({ value: z.string().trim().min(1, 'Give a value') });

const Expiring = z.object({ expiresAt: z.string() });
const all = <T extends z.ZodType>(item: T) => z.object({ items: z.array(item), next: z.null() });

const get = <P extends string, R extends z.ZodType>(path: P, summary: string, response: R) =>
  ({ ingress: true, method: 'GET', path, summary, response }) as const;

const remove = <P extends string, R extends z.ZodType>(path: P, summary: string, response: R) =>
  ({ ingress: true, method: 'DELETE', path, summary, response }) as const;

const members = '/api/projects/:id/members';
const credentials = '/api/projects/:id/credentials';

/** The routes for who may do what. ingress answers them itself. */
export const accountRoutes = {
  getSignIn: {
    ...get(
      '/api/sign-in',
      'Name the sign-in provider, and say whether the caller is signed in',
      z.object({ provider: z.string().nullable(), signedIn: z.boolean() }),
    ),
    open: true,
  },
  createSignInLink: {
    ...change(
      'POST',
      '/api/sign-in-links',
      'Make a link that signs a browser in, once',
      z.object({ next: LocalPath.default('/') }),
      Expiring.extend({ url: z.string() }),
    ),
    operator: true,
  },
  signOut: change(
    'POST',
    '/api/sign-out',
    "End this session, or all of the account's",
    z.object({ everywhere: z.boolean().default(false) }),
    None,
  ),

  getMe: get('/api/me', "Read the caller's account", AccountView),
  changeMe: change(
    'PATCH',
    '/api/me',
    "Name the account's GitHub login",
    z.object({ githubLogin: GitHubLogin.nullable() }),
    AccountView,
  ),
  createLinkCode: change(
    'POST',
    '/api/link-codes',
    'Make a code that ties a chat user to the account',
    None,
    Expiring.extend({ code: z.string() }),
  ),
  unlinkChatUser: remove('/api/chat-users/:channel/:user', 'Untie a chat user', None),

  listTokens: get('/api/tokens', "List the account's API tokens", all(TokenView)),
  createToken: change(
    'POST',
    '/api/tokens',
    'Make an API token, which is shown this once',
    z.object({
      name: TokenName,
      readOnly: z.boolean().default(false),
      expiresInDays: z
        .int()
        .min(1)
        .max(MAX_TOKEN_DAYS)
        .optional()
        .describe('Unset, it lasts until it is revoked.'),
    }),
    TokenView.extend({ token: z.string() }),
  ),
  revokeToken: remove('/api/tokens/:name', 'Revoke an API token', None),

  listMembers: get(members, 'List the members', all(MemberView)),
  setMember: change(
    'PUT',
    `${members}/:member` as const,
    'Add a member by address or account id, or change their role',
    z.object({ role: Role.exclude(['owner']).default('member') }),
    MemberView.extend(Written.shape),
  ),
  removeMember: remove(`${members}/:member` as const, 'Remove a member', Written),

  listCredentials: get('/api/credentials', "Name the account's credentials", all(CredentialView)),
  setCredential: change(
    'PUT',
    '/api/credentials/:name',
    "Store a credential for all the account's projects",
    Secret,
    CredentialView,
  ),
  removeCredential: remove(
    '/api/credentials/:name',
    "Remove one of the account's credentials",
    None,
  ),
  listProjectCredentials: {
    ...get(credentials, 'Name the credentials in force for a project', all(CredentialView)),
    role: 'owner',
  },
  setProjectCredential: change(
    'PUT',
    `${credentials}/:name` as const,
    "Store a credential that overrides the account's",
    Secret,
    CredentialView,
  ),
  removeProjectCredential: remove(
    `${credentials}/:name` as const,
    "Remove one of a project's credentials",
    None,
  ),
  rotateSecretKey: {
    ...change(
      'POST',
      '/api/secret-key/rotate',
      'Encrypt every credential again, with the newest key',
      None,
      z.object({ credentials: z.int(), unreadable: z.int(), keptIn: z.enum(['file', 'variable']) }),
    ),
    operator: true,
  },
} as const;
