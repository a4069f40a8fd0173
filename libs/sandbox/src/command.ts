import type { Bounds } from './bounds/bounds.ts';
import type { Variables } from './environment.ts';
import type { View } from './view/mounts.ts';

/** What a confined program has of a network. */
export type Reach =
  | { kind: 'none' }
  | { kind: 'all' }
  /** Linux: a network of its own, which `enter` starts a program in, with these files in /etc. */
  | { kind: 'own'; enter: string[]; files: Record<string, string> }
  /** macOS: the machine's loopback alone, less these ports. */
  | { kind: 'loopback'; closedPorts: number[]; checksCertificates?: boolean };

export interface Command {
  argv: readonly string[];
  env: Variables;
}

export interface Confined extends Command {
  /** The folders on a disk that hold its temporary files. */
  temporary?: string[];
  /** Takes away what was made for it. Call it once all of its processes have ended. */
  clear?: () => Promise<void>;
}

export interface Confinement {
  view: View;
  cwd: string;
  reach: Reach;
  /** On macOS: it may use the owner's keychain. */
  keychain?: boolean;
  bounds?: Bounds;
  /** Under bubblewrap: the first of two pipes, by which the program waits for `gaugeMounts`. */
  gaugeAt?: number;
}
