/** The idea for which the fake model has a whole program scripted. `bloom demo` starts with it. */
export const DEMO_IDEA = 'A command that draws tonight’s moon in the terminal';
