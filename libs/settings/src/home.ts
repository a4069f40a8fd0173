import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { token } from '@bloom/contracts';

/** macOS allows 103 bytes, and Linux 107. */
const MAX_SOCKET_BYTES = 103;

/** Where `bloom up` listens for `bloom mcp`. */
export function bridgeSocketOf(home: string): string {
  const inHome = join(home, 'mcp.sock');
  const fits = Buffer.byteLength(inHome) <= MAX_SOCKET_BYTES;
  return fits ? inHome : join(tmpdir(), `bloom-${token(home, 12)}.sock`);
}

/** Where everything lies in `BLOOM_HOME`. */
export function homeLayout(home: string) {
  return {
    config: join(home, 'config.yaml'),
    /** What the CLI remembers of each plan file. */
    plans: join(home, 'plans'),
    server: join(home, 'server.json'),
    /** What encrypts credentials, where BLOOM_SECRET_KEY is unset. */
    secretKey: join(home, 'secret-key'),
    /** The operator's own skills, a Markdown file each. */
    skills: join(home, 'skills'),
    logs: join(home, 'logs'),
    nats: join(home, 'nats'),
    database: join(home, 'database'),
    /** Programs that Bloom fetched for itself. */
    programs: join(home, 'programs'),
    /** There while the owner lets agents run with no sandbox. It is this machine's, so no backup has it. */
    unconfined: join(home, 'unconfined'),
    /** Repos that Bloom made or cloned. */
    repos: join(home, 'repos'),
    /** One folder a workspace, by its id. */
    workspaces: join(home, 'workspaces'),
    /** agent-runner's own records of each workspace: bundles, sessions, processes. */
    runner: join(home, 'runner'),
  };
}
