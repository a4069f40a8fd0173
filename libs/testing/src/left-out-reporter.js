/** Names every test that did not run, and why, so that none is skipped in silence. */
export class LeftOutReporter {
  /** `modes` are the suites that this run leaves to their own commands. */
  constructor(modes) {
    this.apart = modes.map((mode) => `  what \`npm run test:${mode}\` runs: it takes minutes`);
  }

  onTestRunEnd(modules) {
    const skipped = modules.flatMap((module) =>
      [...module.children.allTests('skipped')]
        .filter((test) => test.result().note)
        .map((test) => `  ${module.relativeModuleId} > ${test.fullName}: ${test.result().note}`),
    );
    const lines = [...skipped, ...this.apart];
    if (lines.length > 0) console.log(['Left out:', ...lines, ''].join('\n'));
  }
}
