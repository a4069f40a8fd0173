const PRD = `# {{name}}

<!-- Write a few lines on what you want, then run \`bloom refine\` to work it out in conversation. -->

## Problem

## Goals

## Non-goals

## Requirements

<!-- Numbered and testable, as in "R1. A signed-in user can download their orders as CSV." -->
`;

const PLAN = `# Plan for {{name}}

<!-- \`bloom plan\` writes this from PRD.md, designs/ and research/. You can also write it yourself. -->
`;

const GUIDANCE = `# Working on {{name}}

<!-- Every agent reads this file before every task. Put conventions and warnings here. -->
`;

const TASKS = `# \`bloom generate\` writes these from plan.md, or write them yourself.
# \`bloom validate\` checks them, and \`bloom run\` runs them.
#
#   - id: add-login
#     title: Add the login route
#     repo: backend
#     depends_on: [add-users]
#     instructions: |
#       What to do, and what to leave alone.
#     acceptance_criteria:
#       - A wrong password gets 401
tasks:
`;

/** What `bloom init` puts in `template/`, by path. `bloom create` fills in `{{name}}`. */
export const TEMPLATE = {
  'PRD.md': PRD,
  'plan.md': PLAN,
  'CLAUDE.md': GUIDANCE,
  'tasks.yaml': TASKS,
} satisfies Record<string, string>;

export const fillTemplate = (text: string, name: string) => text.replaceAll('{{name}}', () => name);
