import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';

/** A TCP port that something listens on, and the address by which loopback reaches it. */
export interface Listener {
  host: string;
  port: number;
}

/** Linux's tables, and how each writes "any address" and "loopback". */
const TABLES = [
  { name: 'tcp', host: '127.0.0.1', local: /^(0{8}|0100007F)$/ },
  { name: 'tcp6', host: '::1', local: /^(0{32}|0{24}01000000)$/ },
  { name: 'tcp6', host: '127.0.0.1', local: /^0{16}FFFF00000100007F$/ },
];
const LISTENING = /^ *\d+: (\w+):(\w+) \S+ 0A /gm;

/** `folder` is a process's `net` in /proc. It is empty once that process is gone. */
export async function listenersIn(folder: string): Promise<Listener[]> {
  const read = (name: string) => readFile(join(folder, name), 'utf8').catch(() => '');
  const [tcp, tcp6] = await Promise.all([read('tcp'), read('tcp6')]);
  return TABLES.flatMap(({ name, host, local }) =>
    [...(name === 'tcp' ? tcp : tcp6).matchAll(LISTENING)]
      .filter(([, address = '']) => local.test(address))
      .map(([, , port = '']) => ({ host, port: parseInt(port, 16) })),
  );
}

/** The ports that this machine's own programs listen on. Nothing is connected to. */
export async function machinePorts(): Promise<number[]> {
  if (process.platform === 'linux')
    return (await listenersIn('/proc/self/net')).map(({ port }) => port);
  const { stdout } = await execa('/usr/sbin/netstat', ['-an', '-p', 'tcp']);
  return [...stdout.matchAll(/\.(\d+) +\S+ +LISTEN/g)].map(([, port]) => Number(port));
}
