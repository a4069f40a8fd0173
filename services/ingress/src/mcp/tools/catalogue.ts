import { isOperator } from '@bloom/access';
import type { McpRole } from '@bloom/contracts';
import { publicOrigin } from '../../access/origins.ts';
import { read } from '../../reads.ts';
import { roleOf } from '../call.ts';
import { serverName } from '../connecting.ts';
import { ownPlace } from '../naming.ts';
import { bloomTool, type Offer, type Tool } from '../tool.ts';
import { browserTools } from './browsers.ts';
import { memoryTools } from './memory.ts';
import { paneTools } from './panes.ts';
import { productOwnerTools } from './product-owner.ts';
import { projectTools } from './projects.ts';
import { questionTools } from './questions.ts';
import { quickPromptTools } from './quick-prompts.ts';
import { reportTools } from './reports.ts';
import { showingTools } from './showing.ts';
import { terminalTools } from './terminals.ts';
import { workspaceTools } from './workspaces.ts';

const whoami = bloomTool(['owner', 'agent'], {
  name: 'whoami',
  description: 'Say which Bloom this is, which role you have, and which tools that gives you.',
  input: {},
  effect: 'reads',
  async run(call) {
    const { caller, env, request } = call;
    const role = roleOf(caller);
    const url = publicOrigin(env, request);
    const bloom = {
      name: serverName(env, url),
      url,
      ...(isOperator(caller) && { home: env.BLOOM_HOME }),
    };
    const capabilities = toolsFor(role).map(({ name }) => name);
    if (caller.kind === 'person') return { bloom, role, account: caller.id, capabilities };

    const project = await read(call, 'getProject', { id: caller.project });
    const { workspace, session = null } = await ownPlace(call);
    const { id, name, path, branch, task } = workspace;
    return {
      bloom,
      role,
      project: { id: project.id, name: project.name },
      workspace: { id, name, path, branch, task },
      session,
      capabilities,
    };
  },
});

const offers: Offer[] = [
  whoami,
  ...projectTools,
  ...workspaceTools,
  ...paneTools,
  ...terminalTools,
  ...browserTools,
  ...quickPromptTools,
  ...showingTools,
  ...productOwnerTools,
  ...reportTools,
  ...questionTools,
  ...memoryTools,
];

export const toolsFor = (role: McpRole): Tool[] => offers.flatMap((offer) => offer[role] ?? []);
