// Starts commands for a program in another sandbox, which asks through run.mjs.
// It lasts the turn, so a server that one command starts is there for the next.
//
// Each message is a line of JSON. In: {argv, cwd, env, isOneOutput}, then {input}, null at its end.
// Out: {fd, output}, then {status}. Bytes travel as base64.
import { execFile, execFileSync, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { closeSync, constants, openSync, readSync, rmSync } from 'node:fs';
import { createServer, Socket } from 'node:net';
import { constants as system } from 'node:os';
import { createInterface } from 'node:readline';

const [folder, extraPrograms] = process.argv.slice(2);
/** The most that a pipe holds on Linux, unless root raises the limit. */
const PIPE_BYTES = 1 << 20;

// These are the commands' own, and were kept from this Node, which may be another version.
const { BLOOM_NODE_OPTIONS, ...inherited } = process.env;
const environment = {
  ...inherited,
  ...(BLOOM_NODE_OPTIONS && { NODE_OPTIONS: BLOOM_NODE_OPTIONS }),
  PATH: `${inherited.PATH}:${extraPrograms}`,
};

/** A real pipe. Node's own are sockets, on which `echo > /dev/stderr` fails. */
function openPipe() {
  const name = randomUUID();
  execFileSync('mkfifo', [name], { env: { PATH: `/usr/bin:/bin:${inherited.PATH}` } });
  const reading = openSync(name, constants.O_RDONLY | constants.O_NONBLOCK);
  const writing = openSync(name, 'w');
  rmSync(name);
  return { reading, writing, stream: new Socket({ fd: reading, writable: false }) };
}

/** What is in the pipe now. Its end may never come, as the command may have left a server running. */
function drain({ reading, stream }, pass) {
  while (stream.read() !== null);
  if (stream.destroyed) return;
  const bytes = Buffer.allocUnsafe(PIPE_BYTES);
  try {
    pass(bytes.subarray(0, readSync(reading, bytes)));
  } catch (error) {
    if (error.code !== 'EAGAIN') throw error;
  }
}

function start(client, { argv: [program, ...args], cwd, env, isOneOutput }) {
  const send = (message) => !client.writable || client.write(`${JSON.stringify(message)}\n`);
  const pass = (fd, bytes) => send({ fd, output: bytes.toString('base64') });
  const pipes = isOneOutput ? [openPipe()] : [openPipe(), openPipe()];
  const child = spawn(program, args, {
    ...{ cwd, env: { ...environment, ...env }, detached: true },
    stdio: ['pipe', pipes[0].writing, pipes.at(-1).writing],
  });
  pipes.forEach(({ stream, writing }, index) => {
    closeSync(writing);
    stream.on('data', (bytes) => pass(index + 1, bytes) || stream.pause());
    for (const event of ['drain', 'close']) client.on(event, () => stream.resume());
  });

  let isOver = false;
  function finish(status) {
    isOver = true;
    pipes.forEach((pipe, index) => drain(pipe, (bytes) => pass(index + 1, bytes)));
    send({ status });
    client.end();
  }
  child.on('exit', (code, signal) => finish(code ?? 128 + system.signals[signal]));
  child.on('error', (error) => {
    pass(2, Buffer.from(`${program} could not be started in ${cwd}: ${error.code}\n`));
    finish(127);
  });
  child.stdin.on('error', () => {});
  // Whoever asked was ended, as after a timeout.
  client.on('close', () => isOver || endTree(child.pid));
  return child;
}

/** Ends a command's process group, and those of its descendants that have left it. */
async function endTree(pid) {
  const doomed = [];
  for (let level = [pid]; level.length > 0; level = await childrenOf(level)) doomed.push(...level);
  for (const target of [-pid, ...doomed]) {
    try {
      process.kill(target, 'SIGKILL');
    } catch {
      // It has just ended.
    }
  }
}

/** Not `ps`, which no sandbox on macOS may run. `pgrep` fails when it finds none. */
const childrenOf = (pids) =>
  new Promise((resolve) => {
    execFile('pgrep', ['-P', pids.join(',')], (_, found) =>
      resolve((found.match(/\d+/g) ?? []).map(Number)),
    );
  });

// A socket's whole path may be longer than the system allows.
process.chdir(folder);
// Otherwise `pkill node`, meant for a dev server, would end this too.
process.title = 'bloom-commands';
createServer((client) => {
  let child;
  createInterface({ input: client })
    .on('error', () => {})
    .on('line', (line) => {
      try {
        const { input, ...request } = JSON.parse(line);
        if (!child) child = start(client, request);
        else if (input === null) child.stdin.end();
        else child.stdin.write(Buffer.from(input, 'base64'));
      } catch (error) {
        console.error(`A command could not be started: ${error.message}`);
        client.destroy();
      }
    });
  client.on('error', () => {});
}).listen('socket', () => console.log('ready'));
