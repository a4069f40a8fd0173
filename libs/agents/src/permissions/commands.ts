/**
 * These catch an honest agent's plain commands where no sandbox does. They are no barrier: a
 * script or a quoted word gets past them.
 */

const START = String.raw`(?:^|[;&|(\n])\s*(?:\w+=\S*\s+)*(?:[\w./-]*/)?`;
const command = (...forms: string[]) => new RegExp(`${START}(?:${forms.join('|')})(?![\\w./-])`);

const DELIVERY = command(
  String.raw`git(?: +-[Cc] +\S+| +--\S+)* +push`,
  'gh +pr +(?:create|merge)',
);

const FAR_REACHING = command(
  'sudo|doas|su',
  'ssh|scp|sftp|gh',
  'docker|podman|kubectl|helm|terraform|aws|gcloud|az',
  'systemctl|launchctl|crontab|pkill|killall',
  '(?:apt|apt-get|dnf|brew) +(?:install|remove|uninstall|upgrade)',
  '(?:npm|pnpm|yarn|cargo) +publish|twine +upload|gem +push',
  String.raw`(?:npm|pnpm) +[^;&|\n]{0,200}? (?:-g|--global)`,
);

/** One line at a time, and only its start, so that no command can make a match slow. */
const matches = (pattern: RegExp, text: string) =>
  text.split('\n').some((line) => pattern.test(line.slice(0, 2000)));

export const deliversWork = (text: string) => matches(DELIVERY, text);

export const reachesFar = (text: string) => matches(FAR_REACHING, text);

/** One of an agent's verbs, with nothing that a shell would run beside it. */
export const isBloomVerb = (text: string) =>
  /^bloom (note|ask|block|done|next)( |$)/.test(text) && !/[;&|<>()$`\\\n]/.test(text);
