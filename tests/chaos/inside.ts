// The process that `launch.ts` starts.
import { runChaos } from './run.ts';

const interrupted = new AbortController();
process.stdin.on('end', () => interrupted.abort(new Error('interrupted'))).resume();
const options = { ...JSON.parse(process.argv[2]), tell: console.error, signal: interrupted.signal };
console.log(JSON.stringify(await runChaos(options)));
process.stdin.destroy();
