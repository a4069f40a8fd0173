import type { Command } from 'commander';

/** The options by which a command about tasks finds their project. */
export const inProject = (command: Command) =>
  command
    .option('-p, --project <project>', "a project's name or id (default: this folder's)")
    .option('-f, --file <file>', 'the plan file of the project');
