// What a program needs of macOS itself. Whatever is not named here is denied.
import { realPath } from '../view/paths.ts';

/** Links to the developer tools that are in use. `git` and `cc` in /usr/bin only start those. */
const DEVELOPER_LINKS = ['/private/var/select/developer_dir', '/private/var/db/xcode_select_link'];

/** Shown beside `SYSTEM_FOLDERS`. Not all of /System, since the owner's files are mounted in it. */
export function macFolders(developerFolder?: string): string[] {
  const under = (folder: string, names: string[]) => names.map((name) => `${folder}/${name}`);
  const developer = [...DEVELOPER_LINKS, ...(developerFolder ? [developerFolder] : [])];
  const xcodes = developer.flatMap(
    (path) => /^\/Applications\/[^/]+\.app(?=\/|$)/.exec(realPath(path) ?? '') ?? [],
  );
  return [
    ...under('/System', ['Library', 'Cryptexes', 'iOSSupport', 'Volumes/Preboot/Cryptexes']),
    ...under('/Library', ['Apple', 'Developer', 'Fonts', 'Frameworks', 'Java', 'Perl', 'Ruby']),
    ...under('/Library/Preferences', ['.GlobalPreferences.plist', 'com.apple.dt.Xcode.plist']),
    ...under('/var', ['select', 'db/dyld', 'db/timezone', 'db/xcode_select_link']),
    ...['/Applications/Xcode.app', ...DEVELOPER_LINKS, ...xcodes],
  ];
}

/** A string in a profile. Nothing in it can end it, whatever an agent has named a file. */
export const quoted = (text: string) => `"${text.replace(/["\\]/g, '\\$&')}"`;

/** One filter of this kind for each value, as in `(literal "/dev/null")`. */
export const filters = (kind: string, values: Iterable<string>) =>
  [...values].map((value) => `(${kind} ${quoted(value)})`);

/** A rule with no filter would match everything, so none is made. */
export const rule = (head: string, matching: string[]) =>
  matching.length > 0 ? [`(${head} ${matching.join(' ')})`] : [];

/** The operations by which a program learns that a file is there, and by which it reads one. */
export const FINDING = 'file-read-metadata file-test-existence';
export const SEEING = 'file-read* file-test-existence';

const services = (names: string[]) =>
  rule(
    'allow mach-lookup',
    filters(
      'global-name',
      names.map((name) => `com.apple.${name}`),
    ),
  );

const PROCESSES = [
  '(allow process-exec process-fork file-map-executable)',
  // A profile's default does not cover this, and it would show other processes' environments.
  '(deny process-info*)',
  '(allow process-info* signal (target self) (target same-sandbox))',
  // By name, since `kern.procargs2` shows those too.
  ...rule('allow sysctl-read', [
    ...filters('sysctl-name-prefix', [
      ...['hw.', 'machdep.', 'vm.', 'sysctl.', 'net.routetable.', 'security.mac.lockdown'],
      ...['kern.os', 'kern.max', 'kern.ipc.', 'kern.sysv.', 'kern.tcsm_', 'kern.usrstack'],
      ...['kern.proc.pid.', 'kern.proc.pgrp.'],
    ]),
    ...filters(
      'sysctl-name',
      [
        ...['argmax', 'bootargs', 'boottime', 'hostname', 'hv_vmm_present', 'iossupportversion'],
        ...['ngroups', 'secure_kernel', 'version', 'willshutdown'],
      ].map((name) => `kern.${name}`),
    ),
  ]),
  // Java asks for the processor's kind by a call that counts as a write.
  '(allow sysctl-write (sysctl-name "kern.grade_cputype") (sysctl-name "kern.tcsm_enable"))',
  // For Python's multiprocessing, and for a database that a test starts.
  '(allow ipc-posix-sem ipc-posix-shm ipc-sysv-sem ipc-sysv-shm)',
  '(allow system-socket (socket-domain AF_UNIX))',
];

const OWN_TERMINALS =
  '(require-all (regex #"^/dev/ttys[0-9]+$") (extension "com.apple.sandbox.pty"))';

const DEVICES = [
  `(allow ${FINDING} (subpath "/dev"))`,
  ...rule(`allow ${SEEING}`, filters('literal', ['/dev', '/dev/autofs_nowait'])),
  ...rule(`allow ${SEEING} file-write* file-ioctl`, [
    ...filters(
      'literal',
      [
        ...['null', 'zero', 'random', 'urandom', 'dtracehelper'],
        ...['tty', 'ptmx', 'stdin', 'stdout', 'stderr'],
      ].map((name) => `/dev/${name}`),
    ),
    '(subpath "/dev/fd")',
    // The kernel gives that extension for a terminal that the sandbox made, and not for the owner's.
    OWN_TERMINALS,
  ]),
  '(allow pseudo-tty)',
  // It takes a terminal that is already open.
  '(allow file-ioctl (regex #"^/dev/ttys[0-9]+$"))',
];

const SERVICES = services([
  // Users, groups and temporary folders.
  ...['system.opendirectoryd.libinfo', 'system.opendirectoryd.membership', 'bsd.dirhelper'],
  ...['logd', 'system.logger', 'system.notification_center'],
  // File watchers, and HTTP clients that ask for the system's proxy.
  ...['FSEvents', 'SystemConfiguration.configd'],
]);

/** Chromium's processes find each other under a name that ends in the first one's pid. */
const CHROMIUMS_OWN = [
  '(global-name-regex #"[.]MachPortRendezvousServer[.][0-9]+$")',
  '(global-name-prefix "org.chromium.crashpad.")',
];

const HEADLESS_CHROMIUM = [
  ...rule('allow mach-register mach-lookup', CHROMIUMS_OWN),
  ...services(['fonts', 'FontObjectsServer', 'PowerManagement.control']),
  '(allow iokit-get-properties)',
  ...rule(
    'allow iokit-open',
    filters('iokit-user-client-class', ['RootDomainUserClient', 'IOSurfaceRootUserClient']),
  ),
];

export const BASE_RULES = [...PROCESSES, ...DEVICES, ...SERVICES, ...HEADLESS_CHROMIUM];

/** An application does not start without these, even with no window. It still cannot open another. */
export const APPLICATION_RULES = [
  ...services([
    ...['windowserver.active', 'CARenderServer', 'MTLCompilerService', 'lsd.mapdb'],
    ...['coreservices.launchservicesd', 'CoreServices.coreservicesd'],
  ]),
  ...rule('allow mach-register', [
    '(local-name-prefix "com.apple.")',
    ...filters('global-name-prefix', ['com.google.Chrome.apps.', 'org.chromium.Chromium.apps.']),
  ]),
  ...rule(
    'allow iokit-open',
    filters('iokit-user-client-class', ['AGXDeviceUserClient', 'IOHIDParamUserClient']),
  ),
];

export const KEYCHAIN_RULES = [
  ...services(['SecurityServer', 'securityd.xpc']),
  ...rule(`allow ${SEEING}`, filters('subpath', ['/Library/Keychains', '/private/var/db/mds'])),
];

/** The checker fetches whatever a certificate names, for its caller, so it takes a grant. */
export const CERTIFICATE_RULES = services(['trustd', 'trustd.agent', 'ocspd']);

/** Looking up a name sends it out, so that is only for a program that may reach every host. */
export const OPEN_NETWORK_RULES = [
  '(allow network-outbound (literal "/private/var/run/mDNSResponder"))',
  `(allow ${FINDING} (literal "/private/var/run") (literal "/private/var/run/mDNSResponder"))`,
  '(allow system-socket)',
  ...services(['dnssd.service', 'SystemConfiguration.DNSConfiguration', 'networkd']),
  ...CERTIFICATE_RULES,
];
