import type {
  CanUseTool,
  HookCallback,
  HookPermissionDecision,
  Options,
  PreToolUseHookInput,
} from '@anthropic-ai/claude-agent-sdk';
import type { Permission } from '@bloom/contracts';
import { messageOf } from '../child.ts';
import type { Turn } from '../engineer.ts';
import { policyFor, type Verdict } from '../permissions/policy.ts';
import { closedHostsNotice } from '../prompt.ts';
import type { Verbs } from '../verbs.ts';
import { actionOf } from './actions.ts';
import type { Setting } from './options.ts';
import { AskedOfUser } from './tools.ts';

interface Decision {
  permissionDecision: HookPermissionDecision;
  permissionDecisionReason?: string;
}

const deny = (reason: string): Decision => ({
  permissionDecision: 'deny',
  permissionDecisionReason: reason,
});

/**
 * Puts every tool call to the policy. What needs the owner is deferred: the run ends cleanly, and
 * Claude Code makes that call again, before anything else, when the session resumes.
 *
 * `replay` resolves to the turn's prompt if this run begins with such a call, and otherwise to null.
 */
export function gateFor(
  turn: Turn,
  { env, separation }: Setting,
  verbs: Verbs,
  replay: () => Promise<string | null>,
) {
  const policy = policyFor(turn, env, [...separation.unreadable, '/proc']);
  const deferred = new Map<string, Permission>();
  let first = true;

  function judge(tool: string, input: unknown): Verdict {
    const action = actionOf(tool, input);
    return action ? policy(tool, action) : { kind: 'refuse', reason: `${tool} cannot be used so.` };
  }

  async function decide(call: PreToolUseHookInput, replayed: boolean): Promise<Decision> {
    if (call.tool_name === 'AskUserQuestion') {
      let said = '';
      for (const question of AskedOfUser.parse(call.tool_input)) said = await verbs.ask(question);
      return deny(said);
    }
    // The rules or the mode may allow it by now, but the person has moved on.
    if (replayed && turn.stopped) return deny('The turn was stopped, so this call was not made.');
    const verdict = judge(call.tool_name, call.tool_input);
    if (verdict.kind === 'allow') return { permissionDecision: 'allow' };
    if (verdict.kind === 'refuse') return deny(verdict.reason);
    // Deferring it again would end the turn before the agent had read its prompt.
    if (replayed)
      return deny('The owner has not allowed this. Call it again if you still need it.');
    deferred.set(call.tool_use_id, verdict.permission);
    return { permissionDecision: 'defer' };
  }

  const beforeTool: HookCallback = async (call) => {
    if (call.hook_event_name !== 'PreToolUse') return {};
    const carried = first ? replay() : null;
    first = false;
    const additionalContext = (await carried) ?? undefined;
    const decision = await decide(call, additionalContext !== undefined).catch((error) =>
      deny(messageOf(error)),
    );
    return { hookSpecificOutput: { hookEventName: 'PreToolUse', ...decision, additionalContext } };
  };

  /** A closed host looks like one that is down, and the agent would keep trying. */
  let refusalsTold = 0;
  const afterTool: HookCallback = ({ hook_event_name: hookEventName }) => {
    const additionalContext = closedHostsNotice(turn.network.refusals.slice(refusalsTold));
    refusalsTold = turn.network.refusals.length;
    const isAfter = hookEventName === 'PostToolUse' || hookEventName === 'PostToolUseFailure';
    return Promise.resolve(
      isAfter && additionalContext
        ? { hookSpecificOutput: { hookEventName, additionalContext } }
        : {},
    );
  };

  /** Claude Code still asks about a few calls that the hook allowed. */
  const canUseTool: CanUseTool = (tool, input) =>
    Promise.resolve(
      judge(tool, input).kind === 'allow'
        ? { behavior: 'allow', updatedInput: input }
        : { behavior: 'deny', message: 'Bloom does not allow this.' },
    );

  const options: Options = {
    hooks: {
      PreToolUse: [{ hooks: [beforeTool], onFailure: 'block' }],
      PostToolUse: [{ hooks: [afterTool] }],
      PostToolUseFailure: [{ hooks: [afterTool] }],
    },
    canUseTool,
  };
  return { options, permissionFor: (callId: string) => deferred.get(callId) };
}
