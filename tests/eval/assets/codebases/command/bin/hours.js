#!/usr/bin/env node
import { commands } from '../src/commands.js';
import { loadSheet, saveSheet } from '../src/sheet.js';
import { Refusal } from '../src/values.js';

const [name, ...args] = process.argv.slice(2);
const file = process.env.HOURS_FILE ?? 'hours.json';

try {
  if (!Object.hasOwn(commands, name))
    throw new Refusal(`Usage: hours ${Object.keys(commands).join('|')}`);
  const sheet = loadSheet(file);
  const before = JSON.stringify(sheet);
  const lines = commands[name](sheet, ...args);
  if (JSON.stringify(sheet) !== before) saveSheet(file, sheet);
  for (const line of lines) console.log(line);
} catch (error) {
  if (!(error instanceof Refusal)) throw error;
  console.error(error.message);
  process.exitCode = 1;
}
