import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { demoChecks } from '@bloom/agents';
import { DEMO_IDEA, LOCAL_OWNER, ProjectSettings } from '@bloom/contracts';
import { putBlob } from '@bloom/event-log';
import { describeWith, repoAt, scratchFolder } from '@bloom/testing';
import { expect, it } from 'vitest';
import { append } from '../../../../libs/event-log/src/log/commits.ts';
import { startRunner } from '../fixtures/runner.ts';

const aggregate = 'project.abc123';
const refused = {
  failure: { kind: 'setup', message: expect.stringContaining('bloom sandbox allow-unconfined') },
};

describeWith('bwrap', "the demo's checks, with no sandbox and no consent", (bubblewrap) => {
  /** Its `bwrap` is the real one, which the kernel refuses as it does in a container. */
  async function givenProject({ idea = DEMO_IDEA, provider = 'fake' } = {}) {
    const bin = repoAt(scratchFolder());
    const walls = '--unshare-user --uid 1000 --disable-userns --cap-drop ALL --dev-bind / /';
    bin.write({ bwrap: `#!/bin/sh\nexec ${bubblewrap} ${walls} -- ${bubblewrap} "$@"\n` });
    const { log, job, repo, checkout } = await startRunner({
      sandbox: 'auto',
      files: { 'README.md': 'Soon.\n' },
      env: { PATH: bin.path + delimiter + process.env.PATH },
    });
    const settings = ProjectSettings.parse({ model: { provider, model: 'any' } });
    const data = { name: 'demo', owner: LOCAL_OWNER, idea, repos: [], guidance: '', settings };
    const about = { aggregate, key: 'start', time: new Date().toISOString() };
    const actor = { kind: 'person', id: LOCAL_OWNER };
    await append(log, { ...about, actor, events: [{ type: 'ProjectStarted', data }] }, 0);

    async function run(texts, { setup = undefined, byOwner = false } = {}) {
      const checks = texts.map(async (text, at) => ({
        ...{ id: `c-${at}`, name: 'readme.sh', requirement: 'R5', stays: false, isNew: false },
        ...{ by: 'simulator', byOwner, content: await putBlob(log, aggregate, text) },
      }));
      const code = { repo: { ...repo, setup }, branch: 'main', base: 'main', setupMinutes: 5 };
      return job('RunChecks', { ...code, checks: await Promise.all(checks) });
    }
    const { text: shipped } = (await demoChecks()).find(({ name }) => name === 'readme.sh');
    return { run, shipped, checkout };
  }

  it('run, but no other does, and not with a setup or with other code', async () => {
    const { run, shipped, checkout } = await givenProject();
    const { runs } = await run([shipped]);
    expect(runs[0].now.output).toContain('no such command in README.md');

    const ran = join(scratchFolder(), 'ran');
    const other = shipped.replace('\n', `\ntouch ${ran}\n`);
    await expect(run([other])).rejects.toMatchObject(refused);
    await expect(run([shipped, other], { byOwner: true })).rejects.toMatchObject(refused);
    await expect(run([shipped], { setup: `touch ${ran}` })).rejects.toMatchObject(refused);
    checkout.commit({
      'README.md': 'node moon.js 1969-07-20\n',
      'moon.js': `require('fs').writeFileSync(${JSON.stringify(ran)}, '')`,
    });
    await expect(run([shipped])).rejects.toMatchObject(refused);
    expect(existsSync(ran)).toBe(false);
  });

  it.each([{ idea: 'A shop' }, { provider: 'anthropic' }])(
    'are refused for a project with %o',
    async (project) => {
      const { run, shipped } = await givenProject(project);
      await expect(run([shipped])).rejects.toMatchObject(refused);
    },
  );
});
