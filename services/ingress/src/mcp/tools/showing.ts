import { isOperator } from '@bloom/access';
import { code } from '@bloom/domain';
import { ANY_HOST } from '@bloom/event-log';
import { isLoopback } from '@bloom/network';
import { z } from 'zod';
import { publicOrigin } from '../../access/origins.ts';
import { LINK, signInLinks } from '../../accounts/sign-in.ts';
import { reveal, showMedia } from '../../panes/files.ts';
import { askAt } from '../../panes/sites.ts';
import { accountOf } from '../../writes/write.ts';
import { cleaned, type ToolCall } from '../call.ts';
import { asPerson } from '../consent.ts';
import { workspaceNamed } from '../naming.ts';
import { Name, paneTool, projectTool, siteOf } from '../tool.ts';

const Where = z.enum(['dashboard', 'file_manager', 'editor']);

interface Shown {
  project: string;
  workspace?: string;
}

/** The link that signs in goes to the operator's own browser, and never to the caller. */
async function openDashboard(call: ToolCall, { project, workspace }: Shown) {
  const { log, caller, env, request } = call;
  const origin = publicOrigin(env, request);
  const next = `/p/${project}${workspace ? `/w/${encodeURIComponent(workspace)}` : ''}`;
  const url = origin + next;
  if (!isOperator(caller) || !isLoopback(origin)) {
    return { url, opened: false, note: 'This Bloom has no screen of yours. Open the link.' };
  }
  const { ticket } = await signInLinks.issue(log, { account: accountOf(call), next });
  const path = `${origin}${LINK}?code=${ticket}`;
  return askAt(log, ANY_HOST, 'Reveal', { path, opener: 'browser' }).then(
    () => ({ url, opened: true }),
    // What a failed opener prints may repeat the link that signs in.
    () => ({ url, opened: false, note: "No browser opened on Bloom's machine. Open the link." }),
  );
}

async function open(call: ToolCall, shown: Shown, where: z.infer<typeof Where>) {
  if (where === 'dashboard') return openDashboard(call, shown);
  return { ...(await reveal({ log: call.log, ...shown }, call.caller, where)), opened: true };
}

const revealing = { name: 'reveal', effect: 'changes' } as const;
const where = { in: Where.default('dashboard') };

export const showingTools = [
  projectTool({
    ...revealing,
    description:
      "Open a project or one of its workspaces on the owner's screen: in the dashboard, the file manager or their editor.",
    input: { workspace: Name.optional().describe('Unset: the project itself.'), ...where },
    async run(call, args, { id: project }) {
      const named = args.workspace && (await workspaceNamed(call, project, args.workspace)).id;
      return open(call, { project, workspace: named }, args.in);
    },
  }),

  paneTool({
    ...revealing,
    description:
      "Open your workspace on the owner's screen: in the dashboard, the file manager or their editor. It asks the owner first.",
    input: where,
    // An editor acts on what a folder holds, outside the sandbox.
    async run(call, args, place) {
      const to = `open ${code(place.workspace.name)} in your ${args.in.replace('_', ' ')}`;
      return open(await asPerson(call, { ...siteOf(place), to }), siteOf(place), args.in);
    },
  }),

  paneTool({
    name: 'media_show',
    description: 'Show an image or a video from inside your workspace in its chat.',
    input: {
      path: z.string().min(1).max(4096).describe("From the workspace's top."),
      caption: z.string().max(1000).optional(),
    },
    effect: 'changes',
    async run(call, { path, caption: text }, place) {
      const { log, caller } = call;
      const source = caller.kind === 'agent' ? caller.agent : caller.id;
      const { text: caption } = await cleaned(call, { text });
      return showMedia(
        { log, ...siteOf(place) },
        { path, caption, source, session: place.session },
      );
    },
  }),
];
