import { existsSync } from 'node:fs';
import { join } from 'node:path';
import {
  byHand,
  canUnpack,
  findProgram,
  type Needed,
  type Obtaining,
  obtainProgram,
} from '@bloom/programs';

const BUBBLEWRAP: Needed = {
  name: 'bubblewrap',
  file: 'bwrap',
  // The first with `--size`, which bounds a workspace's /tmp.
  oldest: '0.7',
  version: { flag: '--version', pattern: /^bubblewrap (\d+(\.\d+)+)/ },
  // Those that any system can have come first, since Ubuntu 22.04's own package is too old.
  commands: {
    brew: 'brew install bubblewrap',
    micromamba: 'micromamba install -c conda-forge bubblewrap',
    conda: 'conda install -c conda-forge bubblewrap',
    dnf: 'sudo dnf install bubblewrap',
    zypper: 'sudo zypper install bubblewrap',
    pacman: 'sudo pacman -S bubblewrap',
    apk: 'sudo apk add bubblewrap',
  },
  otherwise:
    "Install it, as with `sudo apt install bubblewrap`. Where the system's own is older, conda-forge and Homebrew have a newer one.",
};

/** Where root puts a copy that AppArmor lets one user make sandboxes with. See remedies.ts. */
export const exemptFolder = (uid: number) => `/usr/local/libexec/bloom-${uid}`;

export interface Where {
  /** Bloom's PATH. */
  path?: string;
  /** Where Bloom keeps programs that it fetched. */
  cache?: string;
}

const searchOf = ({ path = process.env.PATH ?? '', cache = '' }: Where) => ({
  folders: [exemptFolder(process.getuid?.() ?? 0), path],
  cache,
});

export const findBubblewrap = (where: Where) => findProgram(BUBBLEWRAP, searchOf(where));

/** Finds bubblewrap, or gets it. Otherwise throws, naming the command to run. */
export const obtainBubblewrap = (options: Where & Obtaining & { cache: string }) =>
  obtainProgram(BUBBLEWRAP, { ...options, ...searchOf(options) });

/** It may be too old, as Ubuntu 22.04's is. To fetch it again would then only slow each start. */
export const hasUnpackedBubblewrap = (cache: string) => existsSync(join(cache, BUBBLEWRAP.file));

export const willUnpackBubblewrap = async (where: Where & { cache: string }) =>
  canUnpack() && !hasUnpackedBubblewrap(where.cache) && !(await findBubblewrap(where));

export const noBubblewrap = () =>
  `Bloom found no bubblewrap of ${BUBBLEWRAP.oldest} or later. ${byHand(BUBBLEWRAP)}`;
