import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { vi } from 'vitest';
import { freePort } from '../ports.ts';
import { makeFolder, removeFolder } from '../scratch.ts';
import { randomModel } from './random-model.ts';

/** The real `llama-server` on a model of random weights, which it stops after `tokens` in each reply. */
export async function startLlamaServer(program, { tokens }) {
  const [folder, port] = [makeFolder(), await freePort()];
  const [model, logFile] = [join(folder, 'random.gguf'), join(folder, 'log')];
  writeFileSync(model, randomModel());
  const output = openSync(logFile, 'w');
  const options = {
    '--model': model,
    '--host': '127.0.0.1',
    '--port': port,
    '--predict': tokens,
    '--parallel': 1,
    '--threads': 1,
    '--device': 'none',
  };
  const server = spawn(program, [...Object.entries(options).flat().map(String), '--jinja'], {
    env: { HOME: folder },
    stdio: ['ignore', output, output],
  });
  closeSync(output);
  const exited = once(server, 'exit');
  const log = () => readFileSync(logFile, 'utf8');
  const url = `http://127.0.0.1:${port}/v1`;

  async function stop() {
    server.kill('SIGKILL');
    await exited;
    removeFolder(folder);
  }

  const isReady = () =>
    fetch(`${url}/health`).then(
      ({ ok }) => ok,
      () => {
        if (server.exitCode === null && server.signalCode === null) return false;
        throw new Error(`llama-server ended:\n${log()}`);
      },
    );
  await vi.waitUntil(isReady, { timeout: 120_000 }).catch(async (error) => {
    await stop();
    throw error;
  });
  return { url, log, stop };
}
