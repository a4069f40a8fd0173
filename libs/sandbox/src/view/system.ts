import { join } from 'node:path';

/** Shown to every program, where they exist. */
export const SYSTEM_FOLDERS = [
  '/usr',
  '/bin',
  '/sbin',
  '/lib',
  '/lib32',
  '/lib64',
  '/etc',
  // Often a link into /run, and without it no name resolves.
  '/etc/resolv.conf',
  '/nix/store',
  '/sys/devices/system/cpu',
  '/sys/fs/cgroup',
];

/** Hidden even inside a folder that is shown, unless granted by name. */
export function credentialPaths(ownerHome: string): string[] {
  const ofSystem = ['shadow', 'shadow-', 'gshadow', 'gshadow-', 'ssh', 'ssl/private'];
  const ofOwner = [
    '.ssh',
    '.gnupg',
    '.aws',
    '.netrc',
    '.git-credentials',
    '.config/gh',
    'Library/Keychains',
  ];
  const signIns = ['.claude', '.claude.json', '.config/anthropic', '.config/gcloud', '.codex'];
  return [
    ...ofSystem.map((name) => join('/etc', name)),
    ...[...ofOwner, ...signIns].map((name) => join(ownerHome, name)),
  ];
}
