import type {
  CanUseTool,
  HookCallback,
  HookPermissionDecision,
  Options,
  PreToolUseHookInput,
} from '@anthropic-ai/claude-agent-sdk';
import type { Permission } from '@bloom/contracts';
import { z } from 'zod';
import { isTester } from '../brief.ts';
import { messageOf } from '../child.ts';
import type { Turn } from '../engineer.ts';
import { type Action, policyFor, type Verdict } from '../permissions/policy.ts';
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

const ONLY_MAIN_AGENT =
  "This needs the owner's yes, which only the main agent can ask for, by making the call itself.";

/** Why Claude Code asks about a call that Bloom allowed, where that is the repo's rule or hook. */
const AskedByRepo = z.union([
  z.object({ matchedAskRule: z.object({}) }),
  z.object({ decisionReasonType: z.enum(['rule', 'subcommandResults', 'hook']) }),
]);

function questionAbout(tool: string, input: unknown, action: Action): string {
  const paths = 'paths' in action ? action.paths.join(', ') : JSON.stringify(input);
  return `The repo's settings ask before ${tool}: ${action.kind === 'run' ? action.command : paths}`;
}

/**
 * Puts every tool call to the policy, a subagent's too. What needs the owner is deferred: the run ends
 * cleanly, and Claude Code makes that call again, before anything else, when the session resumes.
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
  let askedByRepo: Permission | undefined;
  let first = true;
  const KnownSkill = z.object({
    skill: z.string().refine((it) => separation.conventions.skills.includes(it.replace(/^\//, ''))),
  });

  function judge(tool: string, input: unknown, repoAsks = false): Verdict {
    if (tool === 'Skill' && !KnownSkill.safeParse(input).success) {
      return { kind: 'refuse', reason: "Only the repo's and the owner's skills can be used." };
    }
    const action = actionOf(tool, input);
    if (action) return policy(tool, action, repoAsks ? questionAbout(tool, input, action) : '');
    const hint = tool === 'Agent' ? ' Leave out `isolation`: this workspace is already yours.' : '';
    return { kind: 'refuse', reason: `${tool} cannot be used so.${hint}` };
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
    // Deferring a subagent's call would end that subagent, and not the run.
    if (call.agent_id) return deny(ONLY_MAIN_AGENT);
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

  /** A skill's text may hold commands, which run as it is loaded. */
  const beforeSkillCommand: HookCallback = (call) => {
    if (call.hook_event_name !== 'PreSkillShellCommand') return Promise.resolve({});
    if (judge(call.tool_name, call.tool_input).kind === 'allow') return Promise.resolve({});
    const refusal = deny(`A skill may not run this unasked: ${call.tool_input.command}`);
    return Promise.resolve({
      hookSpecificOutput: { hookEventName: 'PreSkillShellCommand', ...refusal },
    });
  };

  /** A closed host looks like one that is down, and the agent would keep trying. */
  let refusalsTold = 0;
  const afterTool: HookCallback = ({ hook_event_name: hookEventName }) => {
    const additionalContext = closedHostsNotice(turn.network.refusals.slice(refusalsTold));
    refusalsTold = turn.network.refusals.length;
    const isAfter = hookEventName === 'PostToolUse' || hookEventName === 'PostToolUseFailure';
    return Promise.resolve(
      isAfter && additionalContext && !isTester(turn.brief)
        ? { hookSpecificOutput: { hookEventName, additionalContext } }
        : {},
    );
  };

  /**
   * Claude Code still asks about a few calls that the hook allowed. It is too late to defer one that
   * needs the owner, so the run is stopped, and the model makes the call again once it is allowed.
   */
  const canUseTool: CanUseTool = (tool, input, why) => {
    const verdict = judge(tool, input, AskedByRepo.safeParse(why).success);
    const refuse = (message: string, interrupt = false) =>
      Promise.resolve({ behavior: 'deny', message, interrupt } as const);
    if (verdict.kind === 'allow')
      return Promise.resolve({ behavior: 'allow', updatedInput: input });
    if (verdict.kind === 'refuse') return refuse(verdict.reason);
    if (why.agentID) return refuse(ONLY_MAIN_AGENT);
    askedByRepo ??= verdict.permission;
    return refuse('This waits for the owner. If they allow it, make the call again.', true);
  };

  const options: Options = {
    hooks: {
      PreToolUse: [{ hooks: [beforeTool], onFailure: 'block' }],
      PreSkillShellCommand: [{ hooks: [beforeSkillCommand], onFailure: 'block' }],
      PostToolUse: [{ hooks: [afterTool] }],
      PostToolUseFailure: [{ hooks: [afterTool] }],
    },
    canUseTool,
  };
  /** What the run ended on: the deferred call with this id, or else one that the repo asks about. */
  const permissionFor = (callId?: string) => (callId ? deferred.get(callId) : askedByRepo);
  return { options, permissionFor };
}
