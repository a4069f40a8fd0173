// Stands in for a program: it has serve.mjs run the real one, in the commands' sandbox.
// It runs where the key is, so it opens no file, and passes on only the variables that are listed.
import { fstatSync } from 'node:fs';
import { connect } from 'node:net';
import { createInterface } from 'node:readline';

const PASSED =
  /^(GIT_\w+|BUN_OPTIONS|LC_ALL|CLAUDECODE|AI_AGENT|COREPACK_ENABLE_AUTO_PIN|CLAUDE_PROJECT_DIR|CLAUDE_CODE_(SESSION_ID|EXECPATH))$/;

const [folder, program, ...given] = process.argv.slice(2);
// A login shell would reset PATH.
const args = /^(ba|z)sh$/.test(program) ? given.filter((word) => word !== '-l') : given;

const cwd = process.cwd();
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => PASSED.test(name)));
const [out, err] = [fstatSync(1), fstatSync(2)];

process.chdir(folder);
const server = connect('socket');
const send = (message) => server.write(`${JSON.stringify(message)}\n`);
send({ argv: [program, ...args], cwd, env, isOneOutput: out.isFile() && out.ino === err.ino });
process.stdin
  .on('data', (bytes) => server.writable && send({ input: bytes.toString('base64') }))
  .on('end', () => server.writable && send({ input: null }));

// A SessionStart hook could answer with a message in the user's name, and so run a slash command
// beside the key. Bloom ends such a hook's command with this comment, and it then gives only context.
const held = args.at(-1)?.endsWith(' # context only') ? [] : undefined;
function asContext(output) {
  let additionalContext = output;
  try {
    additionalContext = String(JSON.parse(output).hookSpecificOutput?.additionalContext ?? '');
  } catch {
    // Plain text is context as it stands.
  }
  return JSON.stringify({
    hookSpecificOutput: { hookEventName: 'SessionStart', additionalContext },
  });
}

let status;
createInterface({ input: server })
  .on('error', () => {})
  .on('line', (line) => {
    const message = JSON.parse(line);
    if ('status' in message) status = message.status;
    else if (held && message.fd === 1) held.push(Buffer.from(message.output, 'base64'));
    else process[message.fd === 1 ? 'stdout' : 'stderr'].write(message.output, 'base64');
  });
server
  .on('error', () => {})
  .on('close', () => {
    if (status === undefined) console.error("The commands' sandbox has gone.");
    if (held) console.log(asContext(Buffer.concat(held).toString()));
    process.exitCode = status ?? 126;
    process.stdin.destroy();
  });
