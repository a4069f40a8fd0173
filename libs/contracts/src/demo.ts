/** The idea for which the fake model has a whole program scripted. `bloom demo` starts with it. */
export const DEMO_IDEA = 'A command that draws tonight’s moon in the terminal';

/** The `verify` of that program's plan. */
export const DEMO_VERIFY = 'node --test';

/** The line of that program that the demo traces with `bloom why`. */
export const DEMO_LINE = { path: 'src/phase.js', line: 2 };
