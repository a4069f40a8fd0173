import type {
  SDKAPIRetryMessage,
  SDKAssistantMessage,
  SDKMessage,
} from '@anthropic-ai/claude-agent-sdk';
import type { Failure } from '@bloom/contracts';
import { limitFailure, spendingLimitReset } from '../limit.ts';
import { isLimitNotice, resetInNotice } from './notice.ts';

/** Claude Code sits out shorter waits itself. A longer one should free its slot. */
const PATIENCE_MS = 10_000;
/** Claude Code calls most of these `unknown`. Sending the same request again cannot help. */
const REJECTED = /^API Error: (400|413|422)\b/;

/**
 * Give it every message of a run, and stop the run at the first failure. It finds the trouble that
 * is not the work's fault: a limit, a refused sign-in, an unknown model, the network.
 */
export function claudeCodeFailure(message: SDKMessage, now = Date.now()): Failure | null {
  switch (message.type) {
    case 'rate_limit_event': {
      const { status, resetsAt, isUsingOverage } = message.rate_limit_info;
      if (status !== 'rejected' || isUsingOverage) return null;
      return limit('', resetsAt && resetsAt * 1000, now);
    }
    case 'system':
      return message.subtype === 'api_retry' ? retryFailure(message, now) : null;
    case 'assistant':
      return message.error ? apiFailure(message, now) : null;
    case 'result':
      // A usage limit can arrive as the text of a result that is marked successful.
      if (message.subtype !== 'success' || !isLimitNotice(message.result)) return null;
      return limit(message.result, resetInNotice(message.result, now), now);
    default:
      return null;
  }
}

function retryFailure(retry: SDKAPIRetryMessage, now: number): Failure | null {
  if (retry.usage_limit) return limit('', retry.usage_limit.resets_at * 1000, now);
  if (retry.error_status === 429 && retry.retry_delay_ms > PATIENCE_MS) {
    return limit('', now + retry.retry_delay_ms, now);
  }
  // The first refusal may be only an expired token, which Claude Code renews.
  if (retry.error === 'authentication_failed' && retry.attempt > 1) return refused('');
  return null;
}

function apiFailure({ error, message }: SDKAssistantMessage, now: number): Failure | null {
  const said = message.content.map((block) => (block.type === 'text' ? block.text : '')).join('');
  if (error === 'rate_limit' || isLimitNotice(said) || spendingLimitReset(said)) {
    return limit(said, resetInNotice(said, now), now);
  }
  switch (error) {
    case 'authentication_failed':
    case 'oauth_org_not_allowed':
    case 'cloud_credential_error':
      return refused(said);
    case 'billing_error':
    case 'account_on_hold':
    case 'verification_required':
      return { kind: 'credential', message: `Claude Code's account cannot be used: ${said}` };
    case 'model_not_found':
      return { kind: 'setup', message: `Claude Code cannot use this model: ${said}` };
    case 'invalid_request':
    case 'max_output_tokens':
      return null;
    default:
      if (REJECTED.test(said)) return null;
      return { kind: 'environment', message: `Claude Code could not reach its model: ${said}` };
  }
}

const aside = (said: string) => (said ? ` (${said})` : '');

function limit(said: string, resetMs: number | undefined, now: number): Failure {
  return limitFailure(`Claude Code has reached its usage limit${aside(said)}.`, resetMs, now);
}

function refused(said: string): Failure {
  const remedy =
    'Restart Bloom with a working ANTHROPIC_API_KEY, or sign in again with `claude auth login` or at your cloud provider.';
  const message = `Claude Code's sign-in or key was refused${aside(said)}. ${remedy}`;
  return { kind: 'credential', message };
}
