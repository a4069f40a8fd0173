import { WebAPIPlatformError, WebAPIRateLimitedError } from '@slack/web-api';
import type { Trouble } from '../channel.ts';

/** These pass, by themselves or once the operator has mended the token or the app. */
const PASSING = new Set([
  ...['internal_error', 'fatal_error', 'service_unavailable', 'request_timeout', 'update_failed'],
  ...['ratelimited', 'rate_limited', 'message_limit_exceeded'],
  ...['team_added_to_org', 'org_login_required', 'external_channel_migrating'],
  ...['invalid_auth', 'not_authed', 'token_expired', 'token_revoked', 'account_inactive'],
  ...['accesslimited', 'messages_tab_disabled'],
]);

const CLOSED_THREAD = new Set([
  'cannot_reply_to_message',
  'restricted_action_thread_locked',
  'restricted_action_non_threadable_channel',
]);

export const codeOf = (error: unknown) =>
  error instanceof WebAPIPlatformError ? error.data.error : undefined;

export const isClosedThread = (error: unknown) => CLOSED_THREAD.has(codeOf(error) ?? '');

export function troubleOf(error: unknown): Trouble | undefined {
  if (error instanceof WebAPIRateLimitedError) return { kind: 'wait', ms: error.retryAfter * 1000 };
  if (!(error instanceof WebAPIPlatformError)) return;
  // Without any other scope a chat can still be served, so it is not held up for one.
  const cannotWrite = 'needed' in error.data && /\bchat:write\b/.test(String(error.data.needed));
  return cannotWrite || PASSING.has(error.data.error) ? undefined : { kind: 'refused' };
}
