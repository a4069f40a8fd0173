/** Names every test that did not run, and why, so that none is skipped in silence. */
export class LeftOutReporter {
  onTestRunEnd(modules) {
    const lines = modules.flatMap((module) =>
      [...module.children.allTests('skipped')]
        .filter((test) => test.result().note)
        .map((test) => `  ${module.relativeModuleId} > ${test.fullName}: ${test.result().note}`),
    );
    if (lines.length > 0) console.log(['Left out:', ...lines, ''].join('\n'));
  }
}
