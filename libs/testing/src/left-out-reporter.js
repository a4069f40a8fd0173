/** Names every test that did not run, and why, so that none is skipped in silence. */
export class LeftOutReporter {
  /** `apart` holds the files of the suites that run only when asked for, by mode. */
  constructor(apart) {
    this.apart = Object.entries(apart).map(
      ([mode, files]) => `  ${files}: needs a large download; \`npm run test:${mode}\` runs it`,
    );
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
