import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { jobCatalogue } from '@bloom/contracts';
import { getBlob } from '@bloom/event-log';
import { fakeModel, modelJobs } from '@bloom/product-owner';
import { readEnvironment } from '@bloom/settings';
import { loadSkills } from '@bloom/skills';
import { show } from './figures.ts';
import { withRig } from './rig.ts';

/** No provider's tokenizer runs offline. This is the usual figure for English and code. */
const CHARACTERS_A_TOKEN = 4;

/** The fake model counts nothing, so each of the demo's model jobs is run again, on one that does. */
export function prompts(bench) {
  return withRig(bench, async (rig) => {
    const log = await rig.nats();
    const jobs = new Map();
    log.nats.subscribe('job.model.*', {
      callback: (_, message) => void jobs.set(message.json().id, message.json()),
    });
    const { url, client } = await rig.up();
    const options = { env: { ...rig.env, BLOOM_URL: url }, cwd: rig.env.HOME };
    const demo = await promisify(execFile)(
      process.execPath,
      [bench.bloom, 'demo', '--json'],
      options,
    );
    const { total } = await client.call('getCost', { id: JSON.parse(demo.stdout).id });

    const calls = [];
    const skills = loadSkills(readEnvironment(rig.env));
    for (const { type, input: stored } of jobs.values()) {
      const input = jobCatalogue[type].input.parse(stored);
      const read = async (blob) => blob && String(await getBlob(log, blob));
      const [diff, printed] = [await read(input.diff), await read(input.printed)];
      const checks = input.failures?.flatMap((failure) => failure.checks) ?? [];
      const texts = checks.map(async ({ id, content }) => [id, await read(content)]);
      const whole = {
        ...input,
        diff,
        printed,
        texts: Object.fromEntries(await Promise.all(texts)),
      };
      const fake = fakeModel(type, whole);
      async function ask(request) {
        const { instructions, background, prompt } = request;
        const { json } = await fake.ask(request, { spend: async () => {} });
        const stable = instructions.length + background.length;
        calls.push({
          type,
          stable,
          sent: stable + prompt.length,
          reply: JSON.stringify(json).length,
        });
        return { outcome: 'answered', json };
      }
      await modelJobs[type](whole, { model: { ask }, skills, signal: rig.signal });
    }
    if (calls.length !== total.calls)
      throw new Error(`The demo made ${total.calls} calls, not ${calls.length}`);

    const kinds = [...new Set(calls.map(({ type }) => type))];
    return [
      describe('The demo, in all', calls),
      ...kinds.map((kind) =>
        describe(
          `The demo's \`${kind}\``,
          calls.filter(({ type }) => type === kind),
        ),
      ),
    ];
  });
}

function describe(work: string, calls) {
  const sum = (part: string) => calls.reduce((all, call) => all + call[part], 0);
  const tokens = (part: string, unit: string) => show(sum(part) / CHARACTERS_A_TOKEN, unit);
  const stable = Math.round((100 * sum('stable')) / sum('sent'));
  const count = `${calls.length} ${calls.length === 1 ? 'call' : 'calls'}`;
  return {
    work,
    bloom: `${count}; ${tokens('sent', 'tokens in')}, ${stable}% stable; ${tokens('reply', 'out')}`,
  };
}
