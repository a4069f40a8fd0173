const HEADINGS = {
  lostWork: 'Lost work',
  doubledMerges: 'Doubled merges',
  overlappingAttempts: 'Overlapping attempts',
  orphans: 'Orphans',
  otherFaults: 'Other faults',
};

const row = (heading: string, value: unknown) => `${heading.padEnd(22)}${value}`;

export function describeReport(report): string {
  const kills = Object.entries<number>(report.kills).sort();
  const total = kills.reduce((sum, [, count]) => sum + count, 0);
  return [
    `${report.tasks} tasks on nats-server ${report.server}, seed ${report.seed}: ` +
      `${report.agentRuns} agent runs and ${report.commits} commits in ${report.seconds} s`,
    row('Kills', `${total} (${kills.map(([name, count]) => `${name}: ${count}`).join(', ')})`),
    row('Full disks', report.fills),
    row('Restores', `${report.restores} (${report.restoredFiles} files of agents' work)`),
    ...Object.entries(HEADINGS).flatMap(([name, heading]) => [
      row(heading, report.faults[name].length),
      ...report.faults[name].map((fault) => `  ${fault}`),
    ]),
    ...(report.kept ? [`The logs, the store and the repo are kept in ${report.kept}`] : []),
  ].join('\n');
}
